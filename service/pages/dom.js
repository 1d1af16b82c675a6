// Building pages. Strings always become text nodes, so nothing that a user wrote is ever markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const h = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** A button that acts at every click, however quick. */
export const stepper = (words, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, words);

/** A button that ignores the second click of a double click, and any while its action is under way. */
export function button(words, action, attributes) {
  let busy = false;
  return stepper(words, async (event) => {
    if (busy || event.detail > 1) return;
    busy = true;
    try {
      await action(event);
    } finally {
      busy = false;
    }
  }, attributes);
}

export const labelled = (words, control) => h("label", {}, h("span", { class: "faint" }, words), control);

export const numberInput = (value, min, max) => h("input", { type: "number", value, min, max });

/** `options` are [value, words] pairs. */
export function choice(options, chosen, select = h("select")) {
  return fill(select, options.map(([value, words]) => h("option", { value, selected: value === chosen }, words)));
}

export function table(headings, rows) {
  return h("div", { class: "wide" }, h("table", {},
    h("tr", {}, headings.map((heading) => h("th", {}, heading))),
    rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell)))),
  ));
}

/** A place for errors. `guard` wraps an action so that its error appears there, in words. */
export function errorPlace() {
  const element = h("p", { class: "error", role: "alert" });
  const guard = (action) => async (...inputs) => {
    fill(element);
    try {
      await action(...inputs);
    } catch (error) {
      if (error.name !== "AbortError") fill(element, error.message);
    }
  };
  return { element, guard };
}

export const when = ({ created_at: time }) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const percent = (share) => `${(100 * share).toFixed(1)}%`;

export const rateInWords = ({ honest_win_rate: rate, interval }) =>
  rate === null ? "" : `${percent(rate)} (${interval.map(percent).join(" to ")})`;

export function readAsDataUrl(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}
