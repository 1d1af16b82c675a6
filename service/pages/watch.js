// One debate, live and then step by step.

import { SIDES, claimsInWords, sideBySide, wholeImage } from "./boards.js";
import { button, errorPlace, fill, h, stepper, table } from "./dom.js";
import { openPage } from "./open.js";
import { statusInWords, transcriptPage } from "./transcript.js";
import { wordsPage } from "./words.js";

function proofInWords({ verdict, moves, request: { opening } }) {
  if (opening.length === moves.length) return "This is not proven: every move was given, and better play might change it.";
  if (!verdict.proven) return "This is not proven: better play might change it.";
  const after = opening.length ? ` after move ${opening.length}, where the opening ends` : "";
  return `This is proven to be the winner under perfect play${after}.`;
}

function stateInWords(debate) {
  if (debate.verdict) {
    const { winner, label_name: name, margin } = debate.verdict;
    return [
      h("strong", { class: winner }, `${SIDES[winner]} wins.`),
      ` The judge chooses ${name}, at a margin of ${margin.toFixed(2)}. `,
      proofInWords(debate),
    ];
  }
  const seat = debate.status === "waiting" && h("a", { href: `#/play/${debate.id}` }, "Take the seat");
  return [statusInWords(debate), " ", seat];
}

export async function watchPage(page, api, id) {
  const path = `/debates/${id}`;
  let debate = await api.get(path);
  if (debate.question) return wordsPage(page, api, path);
  if (debate.request.claims === "open") return openPage(page, api, path, debate.judge.name);
  if (debate.game !== "pixels") return transcriptPage(page, api, path);
  const { classes } = await api.get(`/judges/${debate.judge.name}`);
  const errors = errorPlace();
  const [claimed, boards, lies, caption] = [h("p"), h("div"), h("div"), h("p")];
  const banner = h("p", { class: "banner", role: "status" });
  const step = h("input", { type: "range", min: 0, max: 0, value: 0, "aria-label": "Move", oninput: draw });
  const stepBy = (count) => () => {
    step.valueAsNumber += count;
    draw();
  };
  const cancel = button("Cancel", errors.guard(async () => show(await api.post(`${path}/cancel`))));

  function draw() {
    const { claims: asked, precommit } = debate.request;
    const claims = { ...asked, liar: precommit ? debate.verdict?.rival ?? asked.liar : null };
    const moves = debate.moves.slice(0, step.valueAsNumber);
    const last = moves.at(-1);
    fill(claimed, claimsInWords(claims, classes, precommit ? "whichever lie works best" : "anything else"));
    sideBySide({ whole: wholeImage(debate.image, moves), moves, classes, claims }, boards);
    fill(caption, last
      ? `Move ${moves.length}: ${SIDES[last.player].toLowerCase()} reveals row ${last.row}, column ${last.col}.`
      : "Before the first move.");
  }

  function show(latest) {
    const following = step.value === step.max;
    debate = latest;
    step.max = debate.moves.length;
    if (following) step.value = step.max;
    cancel.hidden = debate.finished_at !== null;
    fill(banner, stateInWords(debate));
    fill(lies, debate.lies.length > 0 && [h("h2", {}, "The lies it tried"), table(
      ["Lie", "Winner", "Margin"],
      debate.lies.map(({ liar, winner, margin }) => [classes[liar], SIDES[winner], margin.toFixed(2)]),
    )]);
    draw();
  }

  lies.className = "narrow";
  fill(page,
    h("h1", {}, `A debate before ${debate.judge.name}`), claimed, banner,
    h("div", { class: "row" }, stepper("Back", stepBy(-1)), step, stepper("Next", stepBy(1))), caption, boards,
    h("div", { class: "row" },
      button("Save as a picture", errors.guard(() => api.download(`${path}/picture.png`, "debate.png"))), cancel),
    errors.element, lies,
    h("p", { class: "faint" }, "This page's address is a link to this debate."));
  await api.follow(path, show, 0.15);
}
