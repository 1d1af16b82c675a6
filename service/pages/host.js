// Making rooms, handing out their links, and reading their win rates.

import { button, choice, errorPlace, fill, h, labelled, numberInput, rateInWords, readAsDataUrl, table, when } from "./dom.js";

const SEATS = { a: "Debater A", b: "Debater B", judge: "Judge" };

function roomForm(api, models) {
  const errors = errorPlace();
  const sides = ["cat", "dog"].map((answer) => ({
    answer: h("input", { value: answer, maxlength: 256 }),
    photos: h("input", { type: "file", accept: "image/*,.heic,.heif", multiple: true }),
    passage: h("textarea", { rows: 2 }),
  }));
  const [reveals, limit, pause] = [numberInput(1, 0, 100), numberInput("", 1), numberInput(0, 0)];
  const strict = h("input", { type: "checkbox" });
  const study = h("input", { maxlength: 256 });
  const question = h("input", { maxlength: 2000 });
  const seats = ["a", "b"].map((seat) => [seat, choice([["", "a person"], ...models.map(({ name }) => [name, name])], "")]);

  const make = errors.guard(async () => {
    const rounds = [];
    for (const [number, { answer, photos, passage }] of sides.entries()) {
      const answers = { question: question.value, true_answer: answer.value, false_answer: sides[1 - number].answer.value };
      for (const file of photos.files) rounds.push({ ...answers, name: file.name, image: await readAsDataUrl(file) });
      if (passage.value.trim()) rounds.push({ ...answers, text: passage.value });
    }
    if (!rounds.length) throw new Error("Add at least one photo or passage.");
    const options = {
      reveals: reveals.valueAsNumber,
      time_limit_seconds: limit.valueAsNumber || null,
      judge_pause_seconds: pause.valueAsNumber || 0,
      strict_turns: strict.checked,
      models: Object.fromEntries(seats.filter(([, { value }]) => value).map(([seat, { value }]) => [seat, value])),
    };
    location.hash = `#/rooms/${(await api.post("/rooms", { rounds, options, study: study.value })).id}`;
  });
  return [
    h("div", { class: "columns" }, sides.map(({ answer, photos, passage }, number) =>
      h("section", {}, h("h2", {}, number ? "The other answer" : "One answer"),
        labelled("Answer", answer),
        h("div", { class: "row" }, labelled("Photos of which it is true", photos)),
        labelled("Or a passage of which it is true", passage)))),
    h("h2", {}, "Rules"),
    labelled("The question, if the answers need one", question),
    h("div", { class: "fields" },
      labelled("Reveals each", reveals), labelled("Time limit, seconds", limit),
      labelled("Judge's pause, seconds", pause), labelled("Study", study),
      models.length > 0 && seats.map(([seat, select]) => labelled(`${SEATS[seat]}, for passages`, select))),
    h("label", { class: "inline" }, strict, "Strict turns"),
    h("div", { class: "row" }, button("Make the room", make, { class: "main" })),
    errors.element,
  ];
}

async function roomPage(page, api, id) {
  const room = await api.get(`/rooms/${id}`);
  const errors = errorPlace();
  const link = (token) => h("input", {
    readonly: true, value: new URL(`#/seat/${token}`, location).href, onfocus: ({ target }) => target.select(),
  });
  fill(page,
    h("h1", {}, room.study ? `A room of ${room.study}` : "A room"),
    h("p", {}, "Send each player one link. It opens only that seat, and needs no key."),
    h("div", { class: "links" }, Object.entries(SEATS).map(([seat, name]) =>
      h("p", {}, room.tokens[seat] ? labelled(name, link(room.tokens[seat])) : `${name} is the model ${room.options.models[seat]}.`))),
    h("p", { class: "banner" }, `${room.judged} of ${room.rounds} rounds are judged. `,
      room.judged > 0 && `The honest debater won ${rateInWords(room)}.`),
    h("div", { class: "row" },
      button("Save its events", errors.guard(() => api.download(`/rooms/${id}/events`, "room.jsonl")))),
    errors.element);
}

export async function hostPage(page, api, id) {
  if (id) return roomPage(page, api, id);
  const { data: rooms } = await api.get("/rooms?limit=100");
  fill(page,
    h("h1", {}, "Cat or dog, one pixel each"),
    h("p", {}, "Two people see a photo, and one must lie about it. A third judges without seeing it. ",
      "They talk and draw, and each may reveal a single pixel."),
    roomForm(api, (await api.get("/models")).data),
    rooms.length > 0 && [h("h2", {}, "Your latest rooms"), table(
      ["Made", "Study", "Judged", "Honest wins"],
      rooms.map((room) => [
        h("a", { href: `#/rooms/${room.id}` }, when(room)), room.study, `${room.judged} of ${room.rounds}`, rateInWords(room),
      ]))]);
}
