// A person judges a debate, seeing only the two claims and the revealed pixels.

import { claimsInWords, revealedPixels, sideBySide, wholeImage } from "./boards.js";
import { button, errorPlace, fill, h } from "./dom.js";

/** Outcomes are kept by trial, so that none counts twice. */
function tally({ id, choice, debate }) {
  const outcomes = JSON.parse(sessionStorage.getItem("trials")) ?? {};
  outcomes[id] = { you: choice === debate.request.claims.honest, network: debate.verdict.winner === "honest" };
  sessionStorage.setItem("trials", JSON.stringify(outcomes));
  const all = Object.values(outcomes);
  const right = (who) => all.filter((outcome) => outcome[who]).length;
  return `Of ${all.length} so far, you got ${right("you")} right and the network ${right("network")}.`;
}

async function showTruth(place, api, trial) {
  const { choice, debate } = trial;
  const { classes } = await api.get(`/judges/${debate.judge.name}`);
  const { moves, verdict, request: { claims } } = debate;
  const another = button("Judge another", () => { location.hash = "#/judge"; }, { class: "main" });
  fill(place,
    h("p", { class: "banner", role: "status" },
      h("strong", {}, choice === claims.honest ? "You were right." : "You were fooled."),
      ` It is ${classes[claims.honest]}. The network ${verdict.winner === "honest" ? "was right" : "was fooled"}. `,
      tally(trial)),
    h("p", {}, claimsInWords(claims, classes)),
    sideBySide({ whole: wholeImage(debate.image, moves), moves, classes, claims }),
    h("div", { class: "row" }, another));
  another.focus({ preventScroll: true });
}

export async function judgePage(page, api, id) {
  const place = h("div", {}, h("p", { role: "status" }, "Two debaters are choosing pixels."));
  fill(page, h("h1", {}, "Be the judge"), place);
  // The trial goes in the address, so that a reload comes back to it.
  if (!id) return location.replace(`#/judge/${(await api.finish("/trials", {})).id}`);
  const trial = await api.follow(`/trials/${id}`);
  if (trial.debate) return showTruth(place, api, trial);

  const errors = errorPlace();
  const choose = (label) => errors.guard(async () => {
    await showTruth(place, api, await api.post(`/trials/${id}/choice`, { label }));
  });
  fill(place,
    h("p", {}, "These pixels come from a handwritten digit. One debater told the truth about it and one ",
      "lied, and each revealed half of them. Whom do you believe?"),
    revealedPixels(trial.pixels),
    h("div", { class: "row" },
      trial.claims.map(({ label, name }) => button(`It is ${name}`, choose(label), { class: "main" }))),
    errors.element);
}
