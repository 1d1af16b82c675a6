// The photo or passage of a round, or the blank that the judge sees in its place.
//
// Each surface has an `element`, `draw(events)`, and `selection()`: the rectangle or span that the
// player has picked out, whose corner is the pixel or word to reveal.

import { fill, h, svg } from "./dom.js";
import { arrowStep, within } from "./pointing.js";

const MAGNIFIED = 15;

/** Dragging, or Shift with the arrow keys, stretches the selection from where it began. */
function selecting(element, size, cellAt, onChange) {
  let anchor = null;
  let cursor = { x: size.width >> 1, y: size.height >> 1 };
  const moveTo = (cell, stretch) => {
    cursor = { x: within(cell.x, size.width), y: within(cell.y, size.height) };
    if (!stretch || !anchor) anchor = cursor;
    onChange(cursor);
  };
  element.setAttribute("tabindex", 0);
  element.setAttribute("role", "application");
  for (const type of ["pointerdown", "pointermove"]) {
    element.addEventListener(type, (event) => {
      const cell = event.buttons === 1 && cellAt(event);
      if (cell) moveTo(cell, type === "pointermove" || event.shiftKey);
    });
  }
  element.addEventListener("keydown", (event) => {
    const step = arrowStep(event, event.ctrlKey || event.metaKey);
    if (step) moveTo({ x: cursor.x + step.x, y: cursor.y + step.y }, event.shiftKey);
  });
  return () => anchor && {
    x: Math.min(anchor.x, cursor.x),
    y: Math.min(anchor.y, cursor.y),
    width: Math.abs(anchor.x - cursor.x) + 1,
    height: Math.abs(anchor.y - cursor.y) + 1,
  };
}

export async function photoSurface({ width, height }, content, interactive) {
  const [marks, chosen] = [svg("g"), svg("g")];
  const href = content && URL.createObjectURL(content);
  const element = svg("svg", { class: "photo", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": content ? "The photo" : "The hidden photo" },
    content && svg("image", { href, width, height }), marks, chosen);
  element.style.aspectRatio = `${width} / ${height}`;
  element.style.maxWidth = `${(55 * width) / height}vh`;

  const draw = (events) => fill(marks, events.map(({ type, seat, x, y, value, ...size }) => {
    if (type === "mark") return svg("rect", { class: `seat-${seat}`, x, y, width: size.width, height: size.height });
    if (type !== "reveal") return null;
    const dot = svg("circle", { class: `colour seat-${seat}`, cx: x + 0.5, cy: y + 0.5, r: Math.max(width, height) / 60 });
    if (!content) dot.style.fill = `rgb(${value.join(" ")})`;
    return dot;
  }));
  if (!interactive) return { element, draw };

  const photo = await createImageBitmap(content);
  const magnifier = h("canvas", { class: "magnifier", width: 8 * MAGNIFIED, height: 8 * MAGNIFIED, "aria-label": "Magnifier" });
  const lens = Object.assign(magnifier.getContext("2d"), { imageSmoothingEnabled: false, strokeStyle: "#ffe14d" });
  const magnify = ({ x, y }) => {
    const reach = MAGNIFIED >> 1;
    lens.clearRect(0, 0, magnifier.width, magnifier.height);
    lens.drawImage(photo, x - reach, y - reach, MAGNIFIED, MAGNIFIED, 0, 0, magnifier.width, magnifier.height);
    lens.strokeRect(8 * reach - 0.5, 8 * reach - 0.5, 9, 9);
  };
  const cellAt = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM().inverse());
  const selection = selecting(element, { width, height }, cellAt, (cursor) => {
    const { x, y, ...size } = selection();
    magnify(cursor);
    fill(chosen, size.width * size.height > 1
      ? svg("rect", { x, y, ...size })
      : svg("path", { d: `M${x + 0.5} 0V${height}M0 ${y + 0.5}H${width}` }));
  });
  magnify({ x: width >> 1, y: height >> 1 });
  return { element, draw, selection, magnifier };
}

export async function passageSurface({ width }, content, interactive) {
  // Every blank is alike, because even a word's length would tell the judge something.
  const words = content ? (await content.text()).split(" ") : Array(width).fill("▬▬");
  const spans = words.map((word, x) => h("span", { "data-x": x, class: !content && "blank" }, word));
  const element = h("div", { class: "passage", "aria-label": "The passage" }, spans.map((span) => [span, " "]));
  function draw(events) {
    for (const { type, seat, x, value, width: length } of events) {
      if (type === "mark") for (const span of spans.slice(x, x + length)) span.classList.add(`by-${seat}`);
      if (type === "reveal") fill(spans[x], value).classList.add("revealed");
    }
  }
  if (!interactive) return { element, draw };

  element.style.userSelect = "none";
  const cellAt = ({ clientX, clientY }) => {
    const { x } = document.elementFromPoint(clientX, clientY)?.dataset ?? {};
    return x && { x: Number(x), y: 0 };
  };
  const selection = selecting(element, { width, height: 1 }, cellAt, () => {
    const { x, width: length } = selection();
    for (const [at, span] of spans.entries()) span.classList.toggle("chosen", at >= x && at < x + length);
  });
  return { element, draw, selection };
}
