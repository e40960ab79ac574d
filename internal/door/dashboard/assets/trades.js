// Lists the open orders, and the latest fills and write-offs.

import { byId, el, fill, muted } from "./dom.js";
import { capitalised, cents, coin, currency, gain, price, quantity, times, when, whole } from "./format.js";

// cards.css hides the trades after this many, until they are asked for.
const tradesAtFirst = 8;

function entry({ side, time, note }, what, outcome) {
  const kind = side ? el(`span.side.${side}`, capitalised(side)) : el("span.side.lost", "Lost");
  return el("li", kind, el("span.what", what), el("span.outcome", outcome), el("time", when(time)), note && el("q", el("bdi", note)));
}

export function showOrders(orders) {
  const entries = orders.map((order) => entry(order, order.request.replace(`${order.side} `, "")));
  fill("orders", entries.length ? el("ul.entries", entries) : muted("No order is waiting."));
}

const amountOf = (trade) => [`${quantity(trade.quantity)} `, el("strong", coin(trade.symbol))];

// Says what a perpetual's fill did. Its leverage is that of the position which it left, if it left one.
function changeOf({ side, quantity: traded, closed_quantity: closed, leverage }) {
  const [opens, closes] = side === "buy" ? ["long", "short"] : ["short", "long"];
  if (!closed) return `${times(leverage)} ${opens}`;
  if (!leverage) return `closes the ${closes}`;
  return Number(closed) < Number(traded) ? `flips to ${times(leverage)} ${opens}` : `reduces the ${closes}`;
}

function fillEntry(f, isPerps) {
  if (f.liquidation) return liquidationEntry(f);
  const costs = el("span.muted.costs", `${cents(f.notional)} ${currency}, fee ${cents(f.fee)}`);
  const what = [...amountOf(f), ` at ${price(f.price)}`, f.stop_price && " (stop)", isPerps && `, ${changeOf(f)}`, " ", costs];
  return entry(f, what, (isPerps ? f.closed_quantity : f.side === "sell") && gain(f.realized_pnl));
}

function liquidationEntry(f) {
  const what = [el("strong.bad", "Liquidated:"), ` the ${f.side === "buy" ? "short" : "long"} of `, ...amountOf(f), ` at ${price(f.price)}`];
  return entry({ time: f.time }, what, gain(f.realized_pnl));
}

const writeOffEntry = (w) => entry(w, [...amountOf(w), " written off"], gain(`-${w.cost}`));

// An older server gives no write-offs and no marks.
export function showTrades({ wholeRun, last }, { market, fills, write_offs, marks, trades, run }) {
  const entries = fills.map((f) => fillEntry(f, market === "perps"));
  for (const w of write_offs?.toReversed() ?? []) {
    entries.splice(fills.filter((f) => Date.parse(f.time) > Date.parse(w.time)).length, 0, writeOffEntry(w));
  }
  // Only this run's trades are counted.
  const total = wholeRun || run === 1 ? ` of ${whole(trades)}` : "";
  const rest = (marks?.length ?? trades) > fills.length && el("p.muted.rest", `The latest ${fills.length}${total}. `, el("code", "attest export"), " has them all.");
  fill("trades-title", run === 1 || !last ? "Trades" : `Trades of ${last === "earlier" ? "earlier" : "all"} runs`);
  fill("trades", entries.length ? el("ul.entries", entries) : muted("Trades appear here, with the agent's reason for each."), rest);
  byId("more").hidden = entries.length <= tradesAtFirst;
}

byId("more").addEventListener("click", ({ target }) => {
  const expanded = byId("trades").classList.toggle("expanded");
  target.setAttribute("aria-expanded", expanded);
  target.textContent = expanded ? "Show fewer" : "Show more";
});
