// Lists the open orders, and the latest fills, write-offs, splits and dividends.

import { byId, el, fill, muted } from "./dom.js";
import { capitalised, cents, coin, gain, price, quantity, shares, times, when, whole } from "./format.js";
import { words } from "./market.js";

// cards.css hides the trades after this many, until they are asked for.
const tradesAtFirst = 8;

function entry({ side, time, note }, what, outcome) {
  const kind = side ? el(`span.side.${side}`, capitalised(side)) : el("span.side.lost", "Lost");
  return el("li", kind, el("span.what", what), el("span.outcome", outcome), el("time", when(time)), note && el("q", el("bdi", note)));
}

// Says when a stock's order can trade, if it has to wait for the market, and when it lapses.
function timesOf({ trades_at, expires_at, limit_price, stop_price }, now) {
  const hasPrice = limit_price || stop_price;
  const waits = trades_at && (!hasPrice || Date.parse(trades_at) >= Date.parse(now));
  return [
    waits && `Waits for the open: ${hasPrice ? "can trade from" : "trades at"} ${when(trades_at)} UTC.`,
    expires_at && `Lapses at ${when(expires_at)} UTC.`,
  ].filter(Boolean).map((text) => el("small", text));
}

export function showOrders({ open_orders, as_of }) {
  const entries = open_orders.map((order) => entry(order, [order.request.replace(`${order.side} `, ""), ...timesOf(order, as_of)]));
  fill("orders", entries.length ? el("ul.entries", entries) : muted("No order is waiting."));
}

const amountOf = (trade) => [words.asset === "stock" ? `${shares(trade.quantity)} of ` : `${quantity(trade.quantity)} `, el("strong", coin(trade.symbol))];

// Says what a perpetual's fill did. Its leverage is that of the position which it left, if it left one.
function changeOf({ side, quantity: traded, closed_quantity: closed, leverage }) {
  const [opens, closes] = side === "buy" ? ["long", "short"] : ["short", "long"];
  if (!closed) return `${times(leverage)} ${opens}`;
  if (!leverage) return `closes the ${closes}`;
  return Number(closed) < Number(traded) ? `flips to ${times(leverage)} ${opens}` : `reduces the ${closes}`;
}

function fillEntry(f, isPerps) {
  if (f.liquidation) return liquidationEntry(f);
  const costs = el("span.muted.costs", `${cents(f.notional)} ${words.currency}, fee ${cents(f.fee)}`);
  const what = [...amountOf(f), ` at ${price(f.price)}`, f.stop_price && " (stop)", isPerps && `, ${changeOf(f)}`, " ", costs];
  return entry(f, what, (isPerps ? f.closed_quantity : f.side === "sell") && gain(f.realized_pnl));
}

function liquidationEntry(f) {
  const what = [el("strong.bad", "Liquidated:"), ` the ${f.side === "buy" ? "short" : "long"} of `, ...amountOf(f), ` at ${price(f.price)}`];
  return entry({ time: f.time }, what, gain(f.realized_pnl));
}

const writeOffEntry = (w) => entry(w, [...amountOf(w), " written off"], gain(`-${w.cost}`));

function splitEntry(s) {
  const held = s.before !== s.quantity && `: ${shares(s.before)} became ${quantity(s.quantity)}`;
  return entry({ side: "split", time: s.time }, [el("strong", s.symbol), ` split ${s.new} for ${s.old}`, held]);
}

function dividendEntry(d) {
  const what = [el("strong", d.symbol), ` paid a dividend of ${price(d.rate)} ${words.currency} a share on ${shares(d.quantity)}`];
  return entry({ side: "paid", time: d.time }, what, gain(d.amount));
}

// All come newest first. A write-off goes above the fills of its moment, and a split or a dividend under them.
function history({ market, fills, write_offs, corporate_actions }) {
  const dated = (time, element) => ({ at: Date.parse(time), element });
  const rows = fills.map((f) => dated(f.time, fillEntry(f, market === "perps")));
  for (const w of write_offs?.toReversed() ?? []) {
    const row = dated(w.time, writeOffEntry(w));
    rows.splice(rows.filter(({ at }) => at > row.at).length, 0, row);
  }
  for (const { split, dividend } of corporate_actions ?? []) {
    const row = split ? dated(split.time, splitEntry(split)) : dated(dividend.time, dividendEntry(dividend));
    rows.splice(rows.filter(({ at }) => at >= row.at).length, 0, row);
  }
  return rows.map(({ element }) => element);
}

// An older server gives no write-offs and no marks.
export function showTrades({ wholeRun, last }, overview) {
  const { fills, marks, trades, run } = overview;
  const entries = history(overview);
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
