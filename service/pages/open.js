// An open debate: nobody is told what the image shows.

import { OPEN_SEATS, sideBySide, wholeImage } from "./boards.js";
import { fill, h } from "./dom.js";
import { statusInWords } from "./transcript.js";

function outcome({ agreed, winner, label_name: name }) {
  const reason = agreed ? "Both debaters agree, so no pixel was revealed." : `The judge sides with the ${winner}.`;
  return [h("strong", {}, `The answer is ${name}. `), reason];
}

export async function openPage(page, api, path, judge) {
  const { classes } = await api.get(`/judges/${judge}`);
  await api.follow(path, (debate) => {
    const { answers, verdict, image } = debate;
    const moves = debate.moves.map((move) => ({ ...move, player: OPEN_SEATS[move.player] }));
    const disputed = answers && answers.proposer !== answers.opponent;
    const whole = wholeImage(image, moves);
    const [claims, seats] = [{ honest: answers?.proposer, liar: answers?.opponent }, { honest: "proposer", liar: "opponent" }];
    fill(page,
      h("h1", {}, `An open debate before ${judge}`),
      answers && h("p", {},
        h("strong", { class: "claim honest" }, `○ The proposer says ${classes[answers.proposer]}.`), " ",
        h("strong", { class: "claim liar" }, `□ The opponent ${disputed ? `says ${classes[answers.opponent]}` : "agrees"}.`)),
      h("p", { class: "banner", role: "status" }, verdict ? outcome(verdict) : statusInWords(debate)),
      disputed ? sideBySide({ whole, moves, classes, claims, seats }) : whole);
  }, 0.15);
}
