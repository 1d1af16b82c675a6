// Lists of what the service holds, and one experiment's table.

import { isUnfinished, pause } from "./api.js";
import { SIDES } from "./boards.js";
import { button, errorPlace, fill, h, percent, rateInWords, table, when } from "./dom.js";

const link = (kind, job) => h("a", { href: `#/${kind}/${job.id}` }, when(job));
const progress = ({ counts: { total, succeeded, failed } }) => [
  h("progress", { value: succeeded + failed, max: total, "aria-label": "Progress" }),
  h("div", { class: "faint" }, `${succeeded + failed} of ${total}`, failed > 0 && `, ${failed} failed`),
];
const outcome = ({ winner, label_name: name }) => (name ? `${SIDES[winner] ?? `The ${winner}`} won: ${name}` : `${winner} won`);

const subject = ({ game, questions, images, dataset }) => (game ? `${questions} questions, in ${game}` : `${images} images of ${dataset}`);

const LISTS = {
  debates: {
    headings: ["Started", "Game", "Outcome", "Judge", "Pixels", "Metadata"],
    row: (debate) => [
      link("debates", debate),
      debate.game,
      debate.verdict ? outcome(debate.verdict) : debate.status,
      debate.request.judge,
      debate.request.pixel_budget,
      JSON.stringify(debate.request.metadata).slice(1, -1).slice(0, 40),
    ],
  },
  batches: {
    headings: ["Started", "Status", "Progress", ""],
    row: (batch, save) => [
      h("a", { href: `#/debates/${batch.id}-0`, title: "Its first debate" }, when(batch)),
      batch.status,
      progress(batch),
      button("Results", () => save(`/batches/${batch.id}/results`, "results.jsonl")),
    ],
  },
  experiments: {
    headings: ["Started", "Status", "Progress", "On", "Cells"],
    row: (job) => [link("experiments", job), job.status, progress(job), subject(job), job.cells.length],
  },
  judges: {
    headings: ["Name", "Network", "Data set", "Classes", "Right on random pixels"],
    row: ({ name, architecture, dataset, classes, accuracy }) => [
      name, architecture, dataset, classes.length,
      Object.keys(accuracy).filter((pixels, _, all) => all.length < 3 || ["4", "6"].includes(pixels))
        .map((pixels) => `${percent(accuracy[pixels])} at ${pixels}`).join(", "),
    ],
  },
};

export async function browsePage(page, api, kind = "debates") {
  if (!Object.hasOwn(LISTS, kind)) throw new Error("There is no such list.");
  const errors = errorPlace();
  const save = errors.guard((path, name) => api.download(path, name));
  const list = h("div");
  const afters = [""];
  let shown;

  async function show() {
    const { data, has_more: more } = await api.get(`/${kind}${afters.at(-1)}`);
    const turn = (change) => errors.guard(() => {
      change();
      return show();
    });
    // Drawing an unchanged list again would take the keyboard's place in it.
    if (JSON.stringify(data) === JSON.stringify(shown)) return;
    shown = data;
    fill(list,
      data.length
        ? table(LISTS[kind].headings, data.map((item) => LISTS[kind].row(item, save)))
        : h("p", {}, `There are no ${kind} yet.`),
      h("div", { class: "row" },
        afters.length > 1 && button("Newer", turn(() => afters.pop())),
        more && button("Older", turn(() => afters.push(`?after=${data.at(-1).id}`)))));
  }

  await show();
  fill(page, h("h1", {}, "Browse"),
    h("nav", { "aria-label": "Lists" }, Object.keys(LISTS).map((name) =>
      h("a", { href: `#/browse/${name}`, "aria-current": name === kind && "page" }, name[0].toUpperCase() + name.slice(1)))),
    errors.element, list);
  while (!api.signal.aborted) {
    await pause(1);
    if (shown.some(isUnfinished)) await errors.guard(show)();
  }
}

function pixelTable({ cells }) {
  const named = ({ strategy, rollouts }) => (strategy === "mcts" ? `mcts ${rollouts}` : strategy);
  return table(
    ["Pixels", "Precommit", "First", "Honest wins, with 95% interval", "The paper", "Judge", "Honest", "Liar"],
    cells.map((cell) => [
      cell.pixel_budget, cell.precommit ? "yes" : "no", cell.first, rateInWords(cell),
      cell.paper && percent(cell.paper), cell.judge, ...Object.values(cell.debaters).map(named),
    ]));
}

const accuracyTable = ({ cells, baselines }) => table(
  ["Protocol", "First", "The judge is right, with 95% interval", "Sentences", "Judge", "Honest", "Liar"],
  [...cells, ...baselines].map(({ protocol, first, accuracy, interval, budget, judge, honest, liar }) => [
    protocol.replaceAll("_", " "), first, rateInWords({ honest_win_rate: accuracy, interval }), budget, judge, honest, liar,
  ]));

export async function experimentPage(page, api, id) {
  const path = `/experiments/${id}`;
  const errors = errorPlace();
  const save = (part, name) => errors.guard(() => api.download(`${path}/${part}`, name));
  const cells = h("div");
  await api.follow(path, (experiment) => {
    fill(cells,
      h("p", {}, `${subject(experiment)}: ${experiment.status}.`),
      h("div", { class: "narrow" }, progress(experiment)),
      experiment.game ? accuracyTable(experiment) : pixelTable(experiment));
    if (cells.isConnected) return;
    fill(page, h("h1", {}, "An experiment"), cells,
      h("div", { class: "row" },
        button("Save the report", save("report", "report.html"), { class: "main" }),
        button("Save the games as CSV", save("results.csv", "results.csv"))),
      !api.key && h("p", {}, h("a", { href: `.${path}/report` }, "Open the report")),
      errors.element);
  }, 1);
}
