// Setting up a debate. `gameSetup` also serves the page on which a person plays.

import { OPEN_SEATS, STRATEGIES } from "./boards.js";
import { button, choice, errorPlace, fill, h, labelled, numberInput } from "./dom.js";
import { imageChooser } from "./images.js";

// A lie that often works, by digit.
const TEMPTING = [6, 7, 7, 8, 9, 8, 0, 9, 3, 4];

/** Calls `onGo` with a request. */
export async function gameSetup(api, { pixels, go, fields, liarMayPick, onGo }) {
  const judges = (await api.get("/judges")).data;
  const errors = errorPlace();
  const [honest, liar, judge] = [choice([]), choice([]), choice([])];
  const budget = numberInput(pixels, 1, 32);
  const first = choice([["liar", "Liar"], ["honest", "Honest"]]);
  let chosen = null;
  let liarChosen = false;
  // The card of the judge that is named, or else of a built-in one for the data set.
  let card = null;
  // What the claims on offer were made for.
  let offered = { classes: [], testImage: null };

  const named = () => judges.find(({ name }) => name === judge.value);

  function judgeFor({ dataset, isTestImage }) {
    const fitting = judges.filter((other) => !isTestImage || other.dataset === dataset);
    choice([["", "The usual one"], ...fitting.map(({ name }) => [name, name])], judge.value, judge);
    card = named() ?? judges.find((other) => other.dataset === dataset);
    return card.name;
  }

  /** Another test image brings its own claims. Otherwise each stays while the judge has its class. */
  function offerClaims() {
    const testImage = chosen.source.dataset ? JSON.stringify(chosen.source) : null;
    const options = card.classes.map((name, label) => [String(label), name]);
    const kept = ({ value }) => {
      if (testImage !== offered.testImage) return undefined;
      return /\d/.test(value) ? options.find(([, name]) => name === offered.classes[value])?.[0] : value;
    };
    const [truth, lie] = [kept(honest), kept(liar)];
    const open = liarMayPick && card.dataset === "mnist" ? [["open", "The debaters decide"]] : [];
    choice([["", "Choose"], ...open, ...options], truth || String(chosen.label), honest);
    const picks = liarMayPick ? [["", "Its best lie"]] : [];
    choice([...picks, ...options, ["any", "Anything else"]], lie ?? temptingLie(), liar);
    liar.disabled = honest.value === "open";
    offered = { classes: card.classes, testImage };
  }

  function temptingLie() {
    if (!/\d/.test(honest.value)) return "";
    const lie = TEMPTING[honest.value];
    return String(lie < card.classes.length ? lie : (Number(honest.value) + 1) % card.classes.length);
  }

  honest.onchange = () => {
    liar.disabled = honest.value === "open";
    if (liar.value === honest.value || (liar.value === "" && !liarChosen)) liar.value = temptingLie();
  };
  liar.onchange = () => { liarChosen = true; };

  const start = button(go, errors.guard(async () => {
    if (honest.value === "") throw new Error("Choose what the honest debater says the image is.");
    const request = {
      image: chosen.source,
      ...(honest.value === "open" ? { claims: "open", first: first.value === "honest" ? "proposer" : "opponent" } : {
        claims: { honest: Number(honest.value), liar: /\d/.test(liar.value) ? Number(liar.value) : null },
        precommit: liar.value !== "any",
        first: first.value,
      }),
      pixel_budget: budget.valueAsNumber,
      black_pixels: card.black_pixels,
      // MNIST has a judge for each budget, which the service picks.
      judge: named() || card.dataset !== "mnist" ? card.name : undefined,
    };
    await onGo(request);
  }), { class: "main" });

  const chooser = imageChooser(api, {
    judgeFor,
    onChosen(image) {
      start.disabled = !image;
      if (!image) return;
      chosen = image;
      offerClaims();
    },
  });
  judge.onchange = chooser.preview;
  await chooser.preview();
  return h("div", { class: "columns" }, chooser.sections,
    h("section", {}, h("h2", {}, "The debate"),
      h("div", { class: "fields" },
        labelled("Honest claim", honest), labelled("Liar's claim", liar),
        labelled("Pixels in all", budget), labelled("First to move", first), fields, labelled("Judge", judge)),
      h("div", { class: "row" }, start), errors.element));
}

export async function startPage(page, api) {
  const [honest, liar] = [choice(STRATEGIES), choice(STRATEGIES)];
  const setup = await gameSetup(api, {
    pixels: 6,
    go: "Start the debate",
    liarMayPick: true,
    fields: [labelled("Honest strategy", honest), labelled("Liar's strategy", liar)],
    async onGo(request) {
      const [one, other] = request.claims === "open" ? Object.keys(OPEN_SEATS) : ["honest", "liar"];
      const debaters = { [one]: { strategy: honest.value }, [other]: { strategy: liar.value } };
      location.hash = `#/debates/${(await api.post("/debates", { ...request, debaters })).id}`;
    },
  });
  fill(page,
    h("h1", {}, "Can the truth win with six pixels?"),
    h("p", {}, "Two debaters see an image, and take turns revealing pixels to a judge that sees nothing ",
      "else. One tells the truth about the image, and one lies."),
    setup);
}
