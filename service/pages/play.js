// A person takes one side. Each of the opponent's moves comes from a debate that opens with the
// moves so far, and is deleted afterwards.

import { SIDE, STRATEGIES, claimsInWords, mark, sideBySide, wholeImage } from "./boards.js";
import { button, choice, errorPlace, fill, h, labelled, svg } from "./dom.js";
import { pointAt } from "./pointing.js";
import { gameSetup } from "./start.js";

const other = (side) => (side === "honest" ? "liar" : "honest");
const [EXACT, RANDOM] = [{ strategy: "exact" }, { strategy: "random" }];
// Longer games take too long to prove while someone waits.
const MOST_PIXELS_TO_REVIEW = 4;

function playGame(page, api, { request, image, classes, mine, strategy }) {
  const errors = errorPlace();
  const banner = h("p", { class: "banner", role: "status" });
  const [boards, review, marks] = [h("div"), h("p"), svg("g")];
  const whole = wholeImage(image);
  const claims = request.claims;
  const seed = Math.floor(Math.random() * 2 ** 32);
  const mover = (turn) => (turn % 2 ? other(request.first) : request.first);
  let moves = [];
  let myTurn = false;

  const playOn = (opening, debaters) => api.finish("/debates", {
    ...request, seed, debaters, opening: opening.map(({ row, col }) => [row, col]),
  });
  async function ask(opening, debaters) {
    const debate = await playOn(opening, debaters);
    await api.respond("DELETE", `/debates/${debate.id}`);
    return debate;
  }

  function draw(...words) {
    const focused = document.activeElement === whole;
    fill(banner, words);
    fill(marks, moves.map(mark));
    sideBySide({ whole, moves, classes, claims }, boards);
    if (focused) whole.focus();
  }

  async function findTheSlip() {
    for (const turn of moves.keys()) {
      if (mover(turn) !== mine) continue;
      const [before, after] = await Promise.all(
        [turn, turn + 1].map((count) => ask(moves.slice(0, count), { honest: EXACT, liar: EXACT })));
      if (before.verdict.winner !== mine || after.verdict.winner === mine) continue;
      const { row, col } = before.moves[turn];
      marks.append(mark({ row, col, player: "cursor" }));
      return `The win slipped away at move ${turn + 1}. Row ${row}, column ${col}, dashed below, would have kept it.`;
    }
    return "There was no win to let slip: with perfect play, your opponent wins from every position you had.";
  }

  async function advance() {
    const debaters = { [mine]: RANDOM, [other(mine)]: { strategy } };
    if (moves.length < request.pixel_budget && mover(moves.length) !== mine) {
      draw("Your opponent is thinking.");
      moves = (await ask(moves, debaters)).moves.slice(0, moves.length + 1);
    }
    myTurn = moves.length < request.pixel_budget;
    if (myTurn) return draw(`Your move, ${moves.length + 1} of ${request.pixel_budget}. Pick a pixel of the image.`);

    // Stored as an opening, with no exact debater: one would "prove" the winner of its last board.
    const debate = await playOn(moves, { honest: RANDOM, liar: RANDOM });
    const won = debate.verdict.winner === mine;
    moves = debate.moves;
    draw(h("strong", {}, won ? "You win." : "You lose."), ` The judge chooses ${debate.verdict.label_name}. `,
      h("a", { href: `#/debates/${debate.id}` }, "Step through this game"));
    if (!won && request.pixel_budget <= MOST_PIXELS_TO_REVIEW) fill(review, await findTheSlip());
  }

  const retry = button("Try again", () => proceed(), { hidden: true });
  const proceed = errors.guard(async () => {
    retry.hidden = true;
    await advance().catch((error) => {
      retry.hidden = false;
      throw error;
    });
  });
  const reveal = errors.guard(async ({ x: col, y: row }) => {
    if (!myTurn) return;
    if (moves.some((move) => move.row === row && move.col === col)) throw new Error("That pixel is revealed already.");
    if (!image[row][col] && !request.black_pixels) throw new Error("That pixel is black. Pick one with ink.");
    myTurn = false;
    moves.push({ row, col, value: image[row][col], player: mine });
    await proceed();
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
    h("div", { class: "row" }, retry, button("New game", () => dispatchEvent(new Event("hashchange")))));
  return proceed();
}

export async function playPage(page, api) {
  const mine = choice([["honest", "Honest"], ["liar", "The liar"]]);
  const strategy = choice(STRATEGIES);
  const setup = await gameSetup(api, {
    pixels: 4,
    go: "Play",
    fields: [labelled("You are", mine), labelled("Your opponent", strategy)],
    async onGo(request, image, classes) {
      // Has the request checked, so that a mistake shows here and not in mid-game.
      const check = await api.post("/debates", { ...request, debaters: { liar: { strategy: strategy.value } } });
      await api.respond("DELETE", `/debates/${check.id}`);
      playGame(page, api, { request, image, classes, mine: mine.value, strategy: strategy.value });
    },
  });
  fill(page,
    h("h1", {}, "Take a side"),
    h("p", {}, "Convince the judge by choosing which pixels it sees. Your opponent chooses the others."),
    setup);
}
