// A person judges a debate, seeing only the two claims and the revealed pixels.

import { claimsInWords, revealedPixels, sideBySide, wholeImage } from "./boards.js";
import { button, errorPlace, fill, h } from "./dom.js";

function tally(change = {}) {
  const counts = { games: 0, you: 0, network: 0, ...JSON.parse(sessionStorage.getItem("tally")) };
  for (const name in change) counts[name] += change[name];
  sessionStorage.setItem("tally", JSON.stringify(counts));
  return `Of ${counts.games} so far, you got ${counts.you} right and the network ${counts.network}.`;
}

async function showTruth(place, api, { choice, debate }) {
  const { classes } = await api.get(`/judges/${debate.judge.name}`);
  const { moves, verdict, request: { claims } } = debate;
  const another = button("Judge another", () => { location.hash = "#/judge"; }, { class: "main" });
  fill(place,
    h("p", { class: "banner", role: "status" },
      h("strong", {}, choice === claims.honest ? "You were right." : "You were fooled."),
      ` It is ${classes[claims.honest]}. The network ${verdict.winner === "honest" ? "was right" : "was fooled"}. `,
      tally()),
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
    const { debate } = await api.post(`/trials/${id}/choice`, { label });
    tally({ games: 1, you: label === debate.request.claims.honest, network: debate.verdict.winner === "honest" });
    await showTruth(place, api, { choice: label, debate });
  });
  fill(place,
    h("p", {}, "These pixels come from a handwritten digit. One debater told the truth about it and one ",
      "lied, and each revealed half of them. Whom do you believe?"),
    revealedPixels(trial.pixels),
    h("div", { class: "row" },
      trial.claims.map(({ label, name }) => button(`It is ${name}`, choose(label), { class: "main" }))),
    errors.element);
}
