// Shows what is wrong at the top of the page, each trouble once.

import { el, fill } from "./dom.js";
import { coin, listOf } from "./format.js";

const unpriced = /^([\w.-]+) has no live price(?: \((.*)\))?\.$/s;
const unsettled = /^(.* settled only up to \S+) \(.*\)(, so these figures may be out of date\.)/s;

// An outage draws a warning for each coin and one for the open orders, and each repeats the cause.
function mergeOutage(warnings) {
  const coins = warnings.map((text) => text.match(unpriced)).filter(Boolean);
  if (coins.length === 0) return warnings;
  const cause = coins[0][2] ? ` (${coins[0][2]})` : "";
  const orders = warnings.map((text) => text.match(unsettled)).filter(Boolean).map(([, what, effect]) => what + effect);
  const outage = [`No live price for ${listOf(coins.map(([, symbol]) => coin(symbol)))}${cause}.`, ...orders].join(" ");
  return [outage, ...warnings.filter((text) => !unpriced.test(text) && !unsettled.test(text))];
}

export function showNotices(failures, warnings) {
  fill("notices", [...new Set([...failures, ...mergeOutage(warnings)])].map((text) => el("p.notice", text)));
}
