// The parts of the page that are the same whether it is served or saved as a file.

import { showBooks, showIdentity } from "./books.js";
import { byId, el, fill } from "./dom.js";
import { fullTime } from "./format.js";

const notices = new Map();

export const hasAnswered = (topic) => notices.has(topic);

export function notify(topic, texts) {
  notices.set(topic, texts);
  fill("notices", [...new Set([...notices.values()].flat())].map((text) => el("p.notice", text)));
}

export function showOverview(view, overview) {
  showIdentity(view, overview);
  showBooks(view, overview);
  fill("updated", `As of ${fullTime(overview.as_of)}.`);
}

byId("more").addEventListener("click", ({ target }) => {
  const expanded = byId("trades").classList.toggle("expanded");
  target.setAttribute("aria-expanded", expanded);
  target.textContent = expanded ? "Show fewer" : "Show more";
});
