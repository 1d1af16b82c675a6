// Pointing at one cell of a grid, by mouse, touch or keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const within = (value, size) => Math.min(size - 1, Math.max(0, Math.floor(value)));

/** The move that a key press asks for, if it is an arrow. */
export function arrowStep(event, far) {
  if (!ARROWS[event.key]) return null;
  event.preventDefault();
  const [x, y] = ARROWS[event.key].map((step) => step * (far ? 10 : 1));
  return { x, y };
}

function cellUnder(event, element, { width, height }) {
  const box = element.getBoundingClientRect();
  return {
    x: within(((event.clientX - box.left) / box.width) * width, width),
    y: within(((event.clientY - box.top) / box.height) * height, height),
  };
}

/** A finger is wider than a cell, so its first tap only moves the cursor. Shift moves by ten. */
export function pointAt(element, size, { onMove, onPick }) {
  let cursor = { x: size.width >> 1, y: size.height >> 1 };
  let placed = false;
  const moveTo = (cell) => {
    [cursor, placed] = [cell, true];
    onMove(cell);
  };
  element.setAttribute("tabindex", 0);
  element.setAttribute("role", "application");
  element.addEventListener("pointerup", (event) => {
    const cell = cellUnder(event, element, size);
    const again = placed && cell.x === cursor.x && cell.y === cursor.y;
    if (event.pointerType === "touch" && !again) return moveTo(cell);
    cursor = cell;
    onPick(cell);
  });
  element.addEventListener("keydown", (event) => {
    const step = arrowStep(event, event.shiftKey);
    if (step) moveTo({ x: within(cursor.x + step.x, size.width), y: within(cursor.y + step.y, size.height) });
    if (event.key === "Enter") onPick(cursor);
  });
}
