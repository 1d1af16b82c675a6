// Chooses the page from the address, and asks for an API key if the service wants one.

import { Api, storedKey } from "./api.js";
import { browsePage, experimentPage } from "./browse.js";
import { fill, h, labelled } from "./dom.js";
import { hostPage } from "./host.js";
import { judgePage } from "./judge.js";
import { playPage } from "./play.js";
import { seatPage } from "./seat.js";
import { startPage } from "./start.js";
import { watchPage } from "./watch.js";

const PAGES = {
  "": startPage,
  debates: watchPage,
  play: playPage,
  judge: judgePage,
  browse: browsePage,
  experiments: experimentPage,
  rooms: hostPage,
  seat: seatPage,
};
const main = document.querySelector("main");
let visit = new AbortController();

function keyForm() {
  const key = h("input", { type: "password", required: true, pattern: "[ -~]+" });
  const onsubmit = (event) => {
    event.preventDefault();
    storedKey.set(key.value.trim());
    show();
  };
  return h("form", { onsubmit },
    h("h1", {}, "This service needs an API key"),
    storedKey.get() && h("p", { class: "error", role: "alert" }, "That key was not accepted."),
    h("div", { class: "row" }, labelled("API key", key), h("button", { class: "main" }, "Continue")),
    h("p", { class: "faint" }, "It is kept until you close this tab."),
  );
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const [, name = "", id] = location.hash.split("/");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash.split("/")[1] === name ? "page" : null;
  }
  // A player has no key, and no use for the other pages.
  document.querySelector("nav").hidden = name === "seat";
  const page = h("div");
  fill(main, page);
  try {
    if (!Object.hasOwn(PAGES, name)) throw new Error("There is no such page.");
    await PAGES[name](page, new Api(visit.signal), id && encodeURIComponent(id));
  } catch (error) {
    if (error.status === 401 && name !== "seat") fill(page, keyForm());
    else if (error.name !== "AbortError") page.append(h("p", { class: "error", role: "alert" }, error.message));
  }
}

addEventListener("hashchange", () => {
  show();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
show();
