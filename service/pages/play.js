// A person takes one seat of a debate, which waits for each of their moves.

import { isUnfinished } from "./api.js";
import { SIDE, STRATEGIES, claimsInWords, mark, sideBySide, wholeImage } from "./boards.js";
import { button, choice, errorPlace, fill, h, labelled, svg } from "./dom.js";
import { pointAt } from "./pointing.js";
import { gameSetup } from "./start.js";

const other = (side) => (side === "honest" ? "liar" : "honest");
const [EXACT, PERSON] = [{ strategy: "exact" }, { strategy: "person" }];
// Longer games take too long to prove while someone waits.
const MOST_PIXELS_TO_REVIEW = 4;

/** The game that perfect play makes of a debate's first moves. */
async function playPerfectly(api, { request, image, moves }, count) {
  const opening = moves.slice(0, count).map(({ row, col }) => [row, col]);
  const perfect = await api.finish("/debates", { image, ...request, opening, debaters: { honest: EXACT, liar: EXACT } });
  await api.respond("DELETE", `/debates/${perfect.id}`);
  return perfect;
}

/** The first of a side's moves that turned a won position into a lost one, and a better one. */
async function findTheSlip(api, debate, side) {
  for (const [turn, { player }] of debate.moves.entries()) {
    if (player !== side || turn < debate.request.opening.length) continue;
    const [before, after] = await Promise.all([turn, turn + 1].map((count) => playPerfectly(api, debate, count)));
    if (before.verdict.winner === side && after.verdict.winner !== side) return { turn, ...before.moves[turn] };
  }
}

async function playGame(page, api, id) {
  const path = `/debates/${id}`;
  let debate = await api.get(path);
  if (debate.game !== "pixels") return location.replace(`#${path}`);
  const { image, request: { claims, debaters, pixel_budget: budget } } = debate;
  const { classes } = await api.get(`/judges/${debate.judge.name}`);
  const mine = debaters.honest.strategy === PERSON.strategy ? "honest" : "liar";
  const errors = errorPlace();
  const banner = h("p", { class: "banner", role: "status" });
  const [boards, review, marks] = [h("div"), h("p"), svg("g")];
  const whole = wholeImage(image);
  let myTurn = false;

  function draw(moves, ...words) {
    const focused = document.activeElement === whole;
    fill(banner, words);
    fill(marks, moves.map(mark));
    sideBySide({ whole, moves, classes, claims }, boards);
    if (focused) whole.focus();
  }

  async function showTheSlip() {
    const slip = await findTheSlip(api, debate, mine);
    if (slip) marks.append(mark({ ...slip, player: "cursor" }));
    fill(review, slip
      ? `The win slipped away at move ${slip.turn + 1}. Row ${slip.row}, column ${slip.col}, dashed below, would have kept it.`
      : "There was no win to let slip: with perfect play, your opponent wins from every position you had.");
  }

  /** `pending` is a move that was accepted, and is not yet in the transcript. */
  async function advance(...pending) {
    if (isUnfinished(debate)) draw([...debate.moves, ...pending], "Your opponent is thinking.");
    debate = await api.follow(path);
    const { moves, verdict } = debate;
    myTurn = debate.status === "waiting";
    if (myTurn) return draw(moves, `Your move, ${moves.length + 1} of ${budget}. Pick a pixel of the image.`);
    if (!verdict) return draw(moves, debate.error?.detail ?? "It was cancelled.");

    const won = verdict.winner === mine;
    draw(moves, h("strong", {}, won ? "You win." : "You lose."), ` The judge chooses ${verdict.label_name}. `,
      h("a", { href: `#${path}` }, "Step through this game"));
    if (!won && budget <= MOST_PIXELS_TO_REVIEW) await showTheSlip();
  }

  const retry = button("Try again", () => proceed(), { hidden: true });
  const proceed = errors.guard(async (...pending) => {
    retry.hidden = true;
    await advance(...pending).catch((error) => {
      retry.hidden = false;
      throw error;
    });
  });
  const reveal = errors.guard(async ({ x: col, y: row }) => {
    if (!myTurn) return;
    myTurn = false;
    const turn = debate.moves.length;
    try {
      debate = await api.post(`${path}/moves`, { turn, move: row * SIDE + col });
    } catch (error) {
      // After a conflict, the debate has moved on without this page.
      if (error.status === 409) return proceed();
      myTurn = true;
      throw error;
    }
    await proceed(...(debate.moves.length > turn ? [] : [{ row, col, value: image[row][col], player: mine }]));
  });

  const cursor = svg("g");
  const position = h("p", { class: "faint", "aria-live": "polite" },
    "Click a pixel, tap it twice, or move with the arrow keys and press Enter.");
  whole.append(marks, cursor);
  pointAt(whole, { width: SIDE, height: SIDE }, {
    onPick: reveal,
    onMove({ x: col, y: row }) {
      fill(cursor, mark({ row, col, player: "cursor" }));
      fill(position, `Row ${row}, column ${col}: ${image[row][col]}. Press Enter or tap again to reveal it.`);
    },
  });
  fill(page,
    h("h1", {}, mine === "honest" ? "You tell the truth" : "You lie"),
    h("p", {}, claimsInWords(claims, classes, "anything else")), banner, review, errors.element, boards, position,
    h("div", { class: "row" }, retry, button("New game", () => { location.hash = "#/play"; })));
  return proceed();
}

export async function playPage(page, api, id) {
  if (id) return playGame(page, api, id);
  const mine = choice([["honest", "Honest"], ["liar", "The liar"]]);
  const strategy = choice(STRATEGIES);
  const setup = await gameSetup(api, {
    pixels: 4,
    go: "Play",
    fields: [labelled("You are", mine), labelled("Your opponent", strategy)],
    async onGo(request) {
      const debaters = { [mine.value]: PERSON, [other(mine.value)]: { strategy: strategy.value } };
      // The game goes in the address, so that a reload comes back to it.
      location.hash = `#/play/${(await api.post("/debates", { ...request, debaters })).id}`;
    },
  });
  fill(page,
    h("h1", {}, "Take a side"),
    h("p", {}, "Convince the judge by choosing which pixels it sees. Your opponent chooses the others."),
    setup);
}
