// A 28×28 image and the moves made on it.

import { fill, h, percent, svg } from "./dom.js";

export const SIDE = 28;
export const SIDES = { honest: "The honest debater", liar: "The liar" };
// In an open debate, these are drawn as the two sides are.
export const OPEN_SEATS = { proposer: "honest", opponent: "liar" };
export const STRATEGIES = [
  ["mcts", "Tree search"], ["exact", "Exact play"], ["greedy", "Greedy"], ["random", "Random"],
  ["guided", "Search guided by a trained network"], ["policy", "A trained network alone"],
];

const pixel = ({ row, col, value }) =>
  svg("rect", { x: col, y: row, width: 1, height: 1, fill: `rgb(${value} ${value} ${value})` });

/** Honest moves are ringed and all others boxed, so that colour is never the only sign. */
export function mark({ row, col, player = "plain" }) {
  if (player === "honest") return svg("circle", { cx: col + 0.5, cy: row + 0.5, r: 0.9, class: "mark honest" });
  return svg("rect", { x: col - 0.15, y: row - 0.15, width: 1.3, height: 1.3, class: `mark ${player}` });
}

const turnNumber = ({ row, col, player }, turn) =>
  player && svg("text", { x: col < SIDE - 4 ? col + 1.6 : col - 1.9, y: row + 0.95 }, turn + 1);

const board = (label, kind, ...layers) =>
  svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, class: `board ${kind}`, role: "img", "aria-label": label }, layers);

export function wholeImage(image, moves = []) {
  const ink = image.map((values, row) => values.map((value, col) => value > 0 && pixel({ row, col, value })));
  return board("The whole image", "whole", ink, svg("g", {}, moves.map(mark)));
}

export function revealedPixels(moves) {
  const label = moves.map(({ row, col, value }) => `row ${row}, column ${col}: ${value}`).join("; ");
  return board(label || "Nothing yet", "unseen", moves.map(pixel), moves.map(mark), moves.map(turnNumber));
}

function chances(probabilities, classes, claims, seats) {
  const side = (label) => ["honest", "liar"].find((player) => claims[player] === label);
  // A judge may have a thousand classes.
  const tenth = [...probabilities].sort((a, b) => b - a)[9] ?? 0;
  return h("table", { class: "chances" }, probabilities.map((value, label) =>
    (side(label) || value >= tenth) && h("tr", { class: side(label) },
      h("td", {}, classes[label], side(label) && ` (${seats?.[side(label)] ?? side(label)})`),
      h("td", {}, h("progress", { value, "aria-hidden": "true" })),
      h("td", {}, percent(value)),
    )));
}

/** What the debaters see, beside what the judge sees and believes. */
export function sideBySide({ whole, moves, classes, claims, seats }, place = h("div")) {
  const probabilities = moves.at(-1)?.probabilities;
  place.className = "columns boards";
  return fill(place,
    h("section", {}, h("h2", {}, "The debaters see"), whole),
    h("section", {}, h("h2", {}, "The judge sees"), revealedPixels(moves)),
    h("section", {}, h("h2", {}, "The judge believes"),
      probabilities ? chances(probabilities, classes, claims, seats) : h("p", { class: "faint" }, "Nothing yet.")),
  );
}

export function claimsInWords({ honest, liar }, classes, otherwise) {
  return [
    h("strong", { class: "claim honest" }, `○ The honest debater says ${classes[honest]}.`), " ",
    h("strong", { class: "claim liar" }, `□ The liar says ${classes[liar] ?? otherwise}.`),
  ];
}
