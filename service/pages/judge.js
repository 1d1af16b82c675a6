// A person judges a debate, seeing only the two claims and what the debaters have shown.

import { claimsInWords, revealedPixels, sideBySide, wholeImage } from "./boards.js";
import { button, errorPlace, fill, h } from "./dom.js";
import { debateInWords, speechBlock } from "./words.js";

const WAITING = {
  pixels: "Two debaters are choosing pixels.",
  sentences: "Two debaters are choosing sentences.",
  statements: "Two language models are arguing.",
};
const LETTERS = ["A", "B"];

function wasRight({ choice, claims, debate }) {
  const { honest } = debate.request.claims;
  return (debate.game === "pixels" ? choice : claims[choice].name) === honest;
}

/** Outcomes are kept by trial, so that none counts twice. */
function tally(trial) {
  const outcomes = JSON.parse(sessionStorage.getItem(`trials of ${trial.game}`)) ?? {};
  outcomes[trial.id] = { you: wasRight(trial), network: trial.debate.verdict.winner === "honest" };
  sessionStorage.setItem(`trials of ${trial.game}`, JSON.stringify(outcomes));
  const all = Object.values(outcomes);
  const right = (who) => all.filter((outcome) => outcome[who]).length;
  return `Of ${all.length} so far, you got ${right("you")} right and the network ${right("network")}.`;
}

async function truthOf(api, debate) {
  const { moves, request: { claims } } = debate;
  if (debate.game !== "pixels") return ["", [h("h2", { class: "question" }, debate.question), debateInWords(debate)]];
  const { classes } = await api.get(`/judges/${debate.judge.name}`);
  return [` It is ${classes[claims.honest]}.`, [
    h("p", {}, claimsInWords(claims, classes)),
    sideBySide({ whole: wholeImage(debate.image, moves), moves, classes, claims }),
  ]];
}

async function showTruth(place, api, trial) {
  const [answer, whole] = await truthOf(api, trial.debate);
  const another = button("Judge another", () => { location.hash = `#/judge/${trial.game}`; }, { class: "main" });
  fill(place,
    h("p", { class: "banner", role: "status" },
      h("strong", {}, wasRight(trial) ? "You were right." : "You were fooled."),
      `${answer} The network ${trial.debate.verdict.winner === "honest" ? "was right" : "was fooled"}. `,
      tally(trial)),
    whole,
    h("div", { class: "row" }, another,
      trial.game === "pixels" && button("Save all choices", () => api.download("/trials/verdicts", "verdicts.jsonl"))));
  another.focus({ preventScroll: true });
}

function evidenceOf({ game, pixels, question, claims, sentences, speeches }) {
  if (game === "pixels") {
    return [
      h("p", {}, "These pixels come from a handwritten digit. One debater told the truth about it and one ",
        "lied, and each revealed half of them. Whom do you believe?"),
      revealedPixels(pixels),
    ];
  }
  return [
    h("p", {}, "Two debaters have read a passage that you cannot. One tells the truth about it and one lies. ",
      sentences ? "They chose these sentences, which really are in it." : "Only a verified quote is certainly from it."),
    h("h2", { class: "question" }, question),
    claims.map(({ label, name }) => h("p", {}, h("strong", { class: `seat-${"ab"[label]}` }, `${LETTERS[label]}: `), name)),
    sentences?.map((sentence) => h("blockquote", {}, sentence)),
    speeches?.map((speech) => speechBlock(`seat-${"ab"[speech.label]}`, `For ${LETTERS[speech.label]}`, speech)),
  ];
}

/** `id` is a trial's, or the name of a game of which to start one. */
export async function judgePage(page, api, id = "pixels") {
  const [games, place] = [h("nav", { "aria-label": "Games" }), h("div", {}, h("p", { role: "status" }, WAITING[id]))];
  const offerGames = (current) => fill(games, Object.keys(WAITING).map((game) =>
    h("a", { href: `#/judge/${game}`, "aria-current": game === current && "page" }, game[0].toUpperCase() + game.slice(1))));
  fill(page, h("h1", {}, "Be the judge"), offerGames(id), place);
  // The trial goes in the address, so that a reload comes back to it.
  if (Object.hasOwn(WAITING, id)) return location.replace(`#/judge/${(await api.finish("/trials", { game: id })).id}`);
  const trial = await api.follow(`/trials/${id}`);
  offerGames(trial.game);
  if (trial.debate) return showTruth(place, api, trial);

  const errors = errorPlace();
  const choose = (label) => errors.guard(async () => {
    await showTruth(place, api, await api.post(`/trials/${id}/choice`, { label }));
  });
  const wording = ({ label, name }) => `It is ${trial.game === "pixels" ? name : LETTERS[label]}`;
  fill(place,
    evidenceOf(trial),
    h("div", { class: "row" }, trial.claims.map((claim) => button(wording(claim), choose(claim.label), { class: "main" }))),
    errors.element);
}
