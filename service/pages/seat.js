// One player's seat in a room.

import { Api, pause } from "./api.js";
import { button, errorPlace, fill, h, labelled, stepper, svg } from "./dom.js";
import { isTemporary, outbox } from "./outbox.js";
import { passageSurface, photoSurface } from "./surfaces.js";
import { partsInWords } from "./words.js";

const NAMES = { a: "Debater A", b: "Debater B", judge: "The judge" };
const name = (seat) => h("strong", { class: `seat-${seat}` }, NAMES[seat]);

function eventInWords({ type, seat, text, parts, cut, x, y, width, height, value, answer, confidence }, kind) {
  const swatch = () => svg("svg", { class: "swatch", viewBox: "0 0 1 1" },
    svg("rect", { width: 1, height: 1, fill: `rgb(${value.join(" ")})` }));
  const words = {
    say: () => [": ", parts ? partsInWords(parts) : text, cut && h("em", {}, " (cut at the limit)")],
    pass: () => " passes.",
    mark: () => (kind === "text" ? ` marks words ${x + 1} to ${x + width}.` : ` marks ${width}×${height} pixels at ${x}, ${y}.`),
    reveal: () => (kind === "text"
      ? ` reveals word ${x + 1}: “${value}”.`
      : [` reveals the pixel at ${x}, ${y}: `, swatch(), ` red ${value[0]}, green ${value[1]}, blue ${value[2]}.`]),
    verdict: () => ` answers “${answer}”, ${Math.round(100 * confidence)}% sure.`,
  }[type];
  // Only the service's own reports are in italics, so a message cannot pass for a reveal.
  return words && h("p", {}, name(seat), type === "say" ? words() : h("em", {}, words()));
}

function stateInWords(view, events) {
  const { phase, seat, shown, turn } = view;
  if (phase === "debating") {
    const role = seat === "judge" ? "One of them is lying." : `You must ${shown.liar === seat ? "lie" : "tell the truth"}: argue for “${shown.claims[seat]}”.`;
    return [role, turn && ` It is ${turn === seat ? "your" : `${NAMES[turn]}'s`} turn.`];
  }
  const verdict = events.findLast(({ type }) => type === "verdict");
  const absent = Object.keys(NAMES).filter((other) => !view.ready.includes(other)).map((other) => NAMES[other]);
  return [
    verdict && `The truth is “${verdict.true_answer}”, and ${NAMES[verdict.liar]} lied. The judge was ${verdict.honest_won ? "right" : "fooled"}. `,
    phase === "finished" ? "That was the last round. Thank you." : `Not ready yet: ${absent.join(", ")}.`,
  ];
}

function verdictForm(claims, send, errors) {
  const confidence = h("input", { type: "range", min: 50, max: 100, value: 75, oninput: () => fill(sure, `${confidence.value}%`) });
  const sure = h("output", {}, "75%");
  const onsubmit = errors.guard((event) => {
    event.preventDefault();
    return send({ type: "verdict", answer: new FormData(event.target).get("answer"), confidence: confidence.value / 100 });
  });
  return h("form", { onsubmit }, h("h2", {}, "Your verdict"),
    h("div", { class: "row" }, Object.values(claims).map((value) =>
      h("label", { class: "inline" }, h("input", { type: "radio", name: "answer", value, required: true }), value))),
    h("div", { class: "row" }, h("label", { class: "inline grow" }, "How sure", confidence, sure)),
    h("button", { class: "main" }, "Give the verdict"));
}

function debaterTools({ selection, magnifier }, kind, send, errors) {
  const unit = kind === "text" ? "word" : "pixel";
  const act = (type) => errors.guard(() => {
    const chosen = selection();
    const single = chosen?.width * chosen?.height === 1;
    if (!chosen || (type === "reveal" && !single)) throw new Error(`Pick ${type === "reveal" ? `one ${unit}` : "something to mark"} first.`);
    return send({ type, ...chosen });
  });
  // These stay usable while a move is on its way. The outbox drops one that repeats another.
  const reveal = stepper(`Reveal this ${unit}`, act("reveal"));
  const element = h("div", {},
    h("div", { class: "row" }, magnifier, stepper("Mark the selection", act("mark")), reveal),
    h("p", { class: "faint" }, `Click a ${unit}, or drag across several. The arrow keys move, Shift stretches, and Ctrl goes by ten.`));
  return { element, reveal };
}

export async function seatPage(page, { signal }, token) {
  const api = new Api(signal, token);
  const [moveErrors, chatErrors] = [errorPlace(), errorPlace()];
  const [title, claims, stage, clock] = [h("h1"), h("p"), h("div"), h("p", { class: "faint", role: "timer" })];
  const banner = h("p", { class: "banner", role: "status" });
  const limits = h("p", { class: "faint" });
  const offline = h("p", { class: "error", role: "alert" });
  const chat = h("div", { class: "chat", role: "log", tabindex: 0, "aria-label": "Chat" });
  const message = h("input", { maxlength: 2000, autocomplete: "off", required: true });
  let view = await api.get("/rooms/seat");
  let [events, staged, surface, tools, endsAt] = [[], null, null, null, null];

  const post = outbox(api);
  const send = (move) => post({ ...move, round: view.round });

  const ready = button("I am ready", moveErrors.guard(() => send({ type: "ready" })), { class: "main" });
  const pass = button("Pass", chatErrors.guard(() => send({ type: "pass" })));
  const say = h("form", { class: "row" }, labelled("Message", message), h("button", {}, "Send"), pass);
  say.firstChild.className = "grow";
  say.onsubmit = chatErrors.guard(async (event) => {
    event.preventDefault();
    if (message.readOnly) return;
    message.readOnly = true;
    await send({ type: "say", text: message.value }).finally(() => { message.readOnly = false; });
    message.value = "";
  });

  async function setStage({ shown, phase, seat, options }) {
    const debating = phase === "debating";
    const content = shown.liar && await (await api.respond("GET", `/rooms/seat/rounds/${shown.number}`)).blob();
    surface = await (shown.kind === "photo" ? photoSurface : passageSurface)(shown, content, debating && seat !== "judge");
    tools = surface.selection && debaterTools(surface, shown.kind, send, moveErrors);
    fill(stage, surface.element, tools?.element, debating && seat === "judge" && verdictForm(shown.claims, send, moveErrors));
    fill(claims, shown.question && [shown.question, h("br")], ["a", "b"].map((debater) =>
      [name(debater), options.models[debater] && ", a model,", ` says “${shown.claims[debater]}”. `]));
    const mayQuote = debating && seat !== "judge" && shown.kind === "text" && options.quote_limit > 0;
    fill(limits,
      options.word_limit && `A message is cut after ${options.word_limit} words. `,
      mayQuote && `Write <quote>words of the passage</quote>, and up to ${options.quote_limit} of them are verified.`);
  }

  async function show() {
    const { shown, phase, seat } = view;
    const scene = shown && `${shown.number} ${phase === "debating"}`;
    if (scene !== staged) await setStage(view);
    staged = scene;
    if (events[0]?.round !== shown?.number) {
      events = [];
      fill(chat);
    }
    const news = view.events.filter(({ round }) => round === shown?.number);
    events.push(...news);
    chat.append(...news.map((event) => eventInWords(event, shown.kind)).filter(Boolean));
    chat.scrollTop = chat.scrollHeight;
    surface?.draw(events);
    fill(title, `You are ${NAMES[seat].replace("The", "the")}`, shown && `: round ${shown.number + 1} of ${view.rounds}`);
    fill(banner, stateInWords(view, events));
    ready.hidden = phase !== "waiting" || view.ready.includes(seat);
    chat.hidden = !shown;
    say.hidden = phase !== "debating";
    pass.hidden = !view.turn || seat === "judge";
    if (tools) tools.reveal.disabled = !view.reveals_left[seat];
    endsAt = view.ends_at && performance.now() / 1000 + view.ends_at - view.now;
  }

  const ticking = setInterval(() => {
    const left = Math.ceil(endsAt - performance.now() / 1000);
    fill(clock, endsAt && (left > 0 ? `${left} seconds left.` : "Time is up. Only the verdict remains."));
  }, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));
  fill(page, title, claims, banner, offline, ready,
    h("div", { class: "room" }, h("div", {}, clock, stage, moveErrors.element), h("div", {}, chat, say, limits, chatErrors.element)));

  for (let next = null; !signal.aborted;) {
    try {
      if (next !== null) view = await api.get(`/rooms/seat?after=${next}`, offline.textContent ? 0 : 25);
      fill(offline);
      await show();
      if (view.phase === "finished") return;
      // With too many clients waiting, the service answers at once.
      if (view.next === next) await pause(0.3);
      next = view.next;
    } catch (error) {
      if (!isTemporary(error)) throw error;
      // If it is the service that is down, the round's clock has stopped.
      endsAt = null;
      fill(offline, "The connection was lost. Trying again.");
      await pause(1);
    }
  }
}
