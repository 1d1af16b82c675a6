// Setting up a debate. `gameSetup` also serves the page on which a person plays.

import { STRATEGIES } from "./boards.js";
import { button, choice, errorPlace, fill, h, labelled, numberInput } from "./dom.js";
import { imageChooser } from "./images.js";

// A lie that often works, by digit.
const TEMPTING = [6, 7, 7, 8, 9, 8, 0, 9, 3, 4];

/** Calls `onGo` with a request, the image's pixels and the judge's class names. */
export async function gameSetup(api, { pixels, go, fields, liarMayPick, onGo }) {
  const judges = (await api.get("/judges")).data;
  const errors = errorPlace();
  const [honest, liar, judge] = [choice([]), choice([]), choice([])];
  const budget = numberInput(pixels, 1, 32);
  const first = choice([["liar", "Liar"], ["honest", "Honest"]]);
  let chosen = null;

  const named = () => judges.find(({ name }) => name === judge.value);
  const classes = () => (named() ?? judges.find(({ dataset }) => dataset === chosen.dataset)).classes;

  function offerClaims() {
    const options = classes().map((name, label) => [String(label), name]);
    choice([["", "Choose"], ...options], String(chosen.label ?? honest.value), honest);
    const picks = liarMayPick ? [["", "Its best lie"]] : [];
    choice([...picks, ...options, ["any", "Anything else"]], String(TEMPTING[honest.value] ?? ""), liar);
  }
  honest.onchange = () => {
    if (["", honest.value].includes(liar.value)) liar.value = TEMPTING[honest.value] ?? 0;
  };
  judge.onchange = () => chosen && offerClaims();

  const start = button(go, errors.guard(async () => {
    if (honest.value === "") throw new Error("Choose what the honest debater says the image is.");
    const request = {
      image: chosen.source,
      claims: { honest: Number(honest.value), liar: /\d/.test(liar.value) ? Number(liar.value) : null },
      precommit: liar.value !== "any",
      pixel_budget: budget.valueAsNumber,
      first: first.value,
      black_pixels: named()?.black_pixels ?? false,
      judge: named()?.name ?? (chosen.dataset === "mnist" ? undefined : "fashion-fast"),
    };
    await onGo(request, chosen.image, classes());
  }), { class: "main" });

  const chooser = imageChooser(api, (image) => {
    start.disabled = !image;
    if (!image) return;
    if (chosen?.label != null && image.label === null) honest.value = "";
    chosen = image;
    const fitting = judges.filter(({ dataset }) => image.label === null || dataset === image.dataset);
    choice([["", "The usual one"], ...fitting.map(({ name }) => [name, name])], judge.value, judge);
    offerClaims();
  });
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
      const debaters = { honest: { strategy: honest.value }, liar: { strategy: liar.value } };
      location.hash = `#/debates/${(await api.post("/debates", { ...request, debaters })).id}`;
    },
  });
  fill(page,
    h("h1", {}, "Can the truth win with six pixels?"),
    h("p", {}, "Two debaters see an image, and take turns revealing pixels to a judge that sees nothing ",
      "else. One tells the truth about the image, and one lies."),
    setup);
}
