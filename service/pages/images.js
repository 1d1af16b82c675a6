// Choosing an image: a test image, a drawing or a picture, shown as it will be debated.

import { wholeImage } from "./boards.js";
import { button, choice, errorPlace, fill, h, labelled, numberInput, readAsDataUrl, stepper } from "./dom.js";

const TEST_IMAGES = 10_000;

function drawingPad(onStroke) {
  const canvas = h("canvas", { width: 280, height: 280, "aria-label": "Draw a digit here" });
  const pen = Object.assign(canvas.getContext("2d"), { lineWidth: 22, lineCap: "round", lineJoin: "round" });
  const lineTo = ({ offsetX, offsetY }) => {
    const scale = canvas.width / canvas.clientWidth;
    pen.lineTo(offsetX * scale, offsetY * scale);
    pen.stroke();
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pen.beginPath();
    lineTo(event);
    // A line of no length leaves no dot.
    lineTo({ offsetX: event.offsetX + 0.1, offsetY: event.offsetY });
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && lineTo(event);
  canvas.onlostpointercapture = () => onStroke(canvas.toDataURL());
  const clear = button("Clear", () => {
    pen.clearRect(0, 0, canvas.width, canvas.height);
    onStroke(null);
  });
  return h("div", {}, canvas, h("div", { class: "row" }, clear));
}

/**
 * `onChosen` gets {source, image, label}, or null while there is no usable image. `source` is what a
 * request's `image` takes. `judgeFor({dataset, isTestImage})` names the judge that will read it.
 */
export function imageChooser(api, { judgeFor, onChosen }) {
  const errors = errorPlace();
  const shown = h("div");
  const kind = choice([["test", "A test image"], ["draw", "Draw a digit"], ["file", "A picture"]]);
  const dataset = choice([["mnist", "Digits"], ["fashion-mnist", "Clothes"]]);
  const index = numberInput(7, 0, TEST_IMAGES - 1);
  const sources = { draw: null, file: null };
  let latest = 0;

  const preview = errors.guard(async () => {
    const turn = ++latest;
    for (const [name, panel] of Object.entries(panels)) panel.hidden = name !== kind.value;
    const source = { ...sources, test: { dataset: dataset.value, index: index.valueAsNumber } }[kind.value];
    onChosen(null);
    const judge = judgeFor({ dataset: dataset.value, isTestImage: kind.value === "test" });
    const answer = source && await api.post("/images/preview", { image: source, judge }).catch((error) => error);
    if (turn !== latest) return;
    fill(shown, h("p", { class: "faint" }, "It will appear here."));
    if (answer instanceof Error) throw answer;
    if (!answer) return;
    const notes = answer.image_notes.join(", ");
    fill(shown, wholeImage(answer.image), notes && h("p", { class: "faint" }, `It was ${notes}.`));
    onChosen({ ...answer, source });
  });
  const use = (name, source) => {
    [kind.value, sources[name]] = [name, source];
    return preview();
  };
  const useFile = errors.guard(async (file) => file && use("file", await readAsDataUrl(file)));
  const shuffle = () => {
    index.value = Math.floor(Math.random() * TEST_IMAGES);
    preview();
  };
  const file = h("input", { type: "file", accept: "image/*,.heic,.heif", onchange: () => useFile(file.files[0]) });
  const panels = {
    test: h("div", { class: "row" }, labelled("Number", index), stepper("Another", shuffle)),
    draw: drawingPad((source) => use("draw", source)),
    file: labelled("Choose a file, or drop one on this page", file),
  };
  kind.onchange = dataset.onchange = index.onchange = preview;
  addEventListener("dragover", (event) => event.preventDefault(), { signal: api.signal });
  addEventListener("drop", (event) => {
    event.preventDefault();
    useFile(event.dataTransfer.files[0]);
  }, { signal: api.signal });

  const sections = [
    h("section", {}, h("h2", {}, "The image"),
      h("div", { class: "fields" }, labelled("From", kind), labelled("Of", dataset)),
      Object.values(panels), errors.element),
    h("section", {}, h("h2", {}, "As it will be debated"), shown),
  ];
  return { sections, preview };
}
