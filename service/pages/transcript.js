// A debate of any game, as a table of its moves.

import { fill, h, table } from "./dom.js";

const STATUS_WORDS = {
  queued: "Waiting for a worker.",
  running: "Debating.",
  waiting: "Waiting for a person's move.",
  canceled: "It was cancelled.",
};

export const statusInWords = (debate) => debate.error?.detail ?? STATUS_WORDS[debate.status];

function inWords(value) {
  if (typeof value === "number") return value.toLocaleString();
  return typeof value === "string" || value === null ? value : JSON.stringify(value);
}

const listOf = (fields) => Object.entries(fields)
  .filter(([, value]) => value !== null)
  .map(([name, value]) => `${name}: ${inWords(value)}`)
  .join("; ");

export async function transcriptPage(page, api, path) {
  const games = (await api.get("/games")).data;
  await api.follow(path, (debate) => {
    const { game, debaters, metadata, seed, ...rules } = debate.request;
    const { winner, ...grounds } = debate.verdict ?? {};
    const columns = Object.keys(debate.moves[0] ?? {});
    fill(page,
      h("h1", {}, `A debate of ${game}`),
      h("p", {}, games.find(({ name }) => name === game).description),
      h("p", { class: "faint" }, listOf(rules)),
      h("p", { class: "banner", role: "status" },
        winner ? [h("strong", {}, `The winner is ${winner}. `), listOf(grounds)] : statusInWords(debate)),
      table(["", ...columns], debate.moves.map((move, turn) => [turn + 1, ...columns.map((name) => inWords(move[name]))])));
  }, 0.15);
}
