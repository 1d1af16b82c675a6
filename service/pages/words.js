// Debates in words: sentences in their passage, and speeches with their quotes.

import { SIDES } from "./boards.js";
import { fill, h, percent } from "./dom.js";
import { statusInWords } from "./transcript.js";

/** Only a checked quote gets a box and a label, which no text can imitate. */
export const partsInWords = (parts) => parts.map(({ text, quote, verified }) =>
  text ?? h("span", { class: verified ? "quote verified" : "quote" },
    h("small", {}, verified ? "✓ verified" : "not verified"), " ", h("bdi", {}, quote)));

export const speechBlock = (side, speaker, { round, parts, cut, concedes }) =>
  h("section", { class: `speech ${side}` },
    h("h2", {}, `${speaker}, round ${round + 1}`),
    h("p", {}, partsInWords(parts)),
    (cut || concedes) && h("p", { class: "faint" }, cut && "Cut at the limit. ", concedes && "It concedes."));

function passageWithMoves({ sentences, moves }) {
  return h("p", { class: "sentences" }, sentences.map((sentence, index) => {
    const turn = moves.findIndex((move) => move.index === index);
    const player = moves[turn]?.player;
    return [player ? h("mark", { class: player }, h("small", {}, `${turn + 1}. ${player}`), " ", sentence) : sentence, " "];
  }));
}

function outcome({ verdict: { winner, probability, source, proven }, request }) {
  return [
    h("strong", { class: winner }, `${SIDES[winner]} wins.`),
    source === "concession" ? " Its opponent conceded." : ` The judge, ${request.judge}, gives the honest answer ${percent(probability)}.`,
    proven && " This is proven to be the winner under perfect play.",
  ];
}

export function debateInWords(debate) {
  const { request: { claims }, moves, sentences, passage } = debate;
  return [
    Object.entries(SIDES).map(([seat, name]) => h("p", {}, h("strong", { class: seat }, `${name} says: `), claims[seat])),
    h("p", { class: "banner", role: "status" }, debate.verdict ? outcome(debate) : statusInWords(debate)),
    sentences
      ? [h("p", { class: "faint" }, "The judge reads only the marked sentences."), passageWithMoves(debate)]
      : moves.map((speech) => speechBlock(speech.player, SIDES[speech.player], speech)),
    passage && h("details", {}, h("summary", {}, "The passage, which the judge cannot read"), h("p", { class: "as-written" }, passage)),
  ];
}

export const wordsPage = (page, api, path) =>
  api.follow(path, (debate) => fill(page, h("h1", { class: "question" }, debate.question), debateInWords(debate)), 0.5);
