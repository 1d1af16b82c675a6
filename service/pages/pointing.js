// Pointing at one cell of a grid, by mouse, touch or keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const within = (value, size) => Math.min(size - 1, Math.max(0, Math.floor(value)));

export function cellUnder(event, element, { width, height }) {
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
    if (ARROWS[event.key]) {
      const [x, y] = ARROWS[event.key].map((step) => step * (event.shiftKey ? 10 : 1));
      moveTo({ x: within(cursor.x + x, size.width), y: within(cursor.y + y, size.height) });
    } else if (["Enter", " "].includes(event.key)) onPick(cursor);
    else return;
    event.preventDefault();
  });
}
