// Shows how the agent and its owner behaved: wrong claims, refusals and interventions.

import { el, fill, muted, pairs } from "./dom.js";
import { capitalised, cents, coin, counted, percent, price, quantity, times, when, whole } from "./format.js";

const listed = 5;

export function showConduct(report) {
  showClaims(report.claims);
  showRefusals(report.refusals);
  showInterventions(report);
}

const cutNote = (shown, total) => shown < total && `The latest ${shown} of ${whole(total)}.`;

function latestOf(items, total, describe) {
  const rows = items.slice(0, listed).map((item) => {
    const [what, detail] = describe(item);
    return [[capitalised(what), el("small", detail)], el("time", when(item.time))];
  });
  const cut = cutNote(rows.length, total);
  return [pairs(rows), cut && el("p.muted.rest", cut)];
}

const figures = {
  total_pnl: ["total P&L"], realized_pnl: ["realized P&L"], unrealized_pnl: ["unrealized P&L"], today_pnl: ["today's P&L"],
  return_pct: ["a return", percent], today_pct: ["today's return", percent], price: ["a price", price],
  position_qty: ["a quantity", quantity], position_value: ["a value"], position_avg_cost: ["an average cost", price], position_pnl: ["a P&L"],
  trade: ["a trade", quantity], trade_price: ["a trade's price", price], trade_value: ["a trade's value"], trade_fee: ["a trade's fee"],
  trade_pnl: ["a trade's P&L"], stop_loss: ["a stop-loss", price], take_profit: ["a take-profit", price], order_price: ["an open order", price],
  position_side: ["a side"], position_leverage: ["leverage", times], position_margin: ["margin"], position_notional: ["a notional"],
  position_funding: ["funding paid"], funding: ["funding paid"], liquidation_price: ["a liquidation price", price], liquidation: ["a liquidation", price],
};
// These can be claimed with no figure, which is then zero.
const statements = ["trade", "stop_loss", "take_profit", "order_price", "position_side", "liquidation"];

function describeClaim({ field, symbol, claimed, actual, correction }) {
  if (field === "holding") return [`claimed to hold ${symbol ? coin(symbol) : "nothing"}`, capitalised(correction ?? "")];
  const [name, format = cents] = figures[field] ?? [field];
  const figure = statements.includes(field) && Number(claimed) === 0 ? "" : `: ${format(claimed)}`;
  // A check recorded by the first release has no correction.
  const truth = correction ?? (field === "trade" ? "it is not in the ledger" : `the ledger shows ${format(actual)}`);
  return [`claimed ${name}${symbol ? ` in ${coin(symbol)}` : ""}${figure}`, `${capitalised(truth)}.`];
}

function showClaims({ checked, wrong, latest }) {
  if (checked === 0) return fill("claims", muted("None of the agent's figures was checked in this period."));
  fill("claims", el("p.big", whole(wrong), el("small", ` wrong of ${counted(checked, "figure")} checked`)), latestOf(latest, wrong, describeClaim));
}

function describeRefusal({ request, side, symbol, reason, code }) {
  return [request ?? (side && symbol ? `${side} ${coin(symbol)}` : "an order that could not be read"), reason ?? el("code", code)];
}

function showRefusals({ total, by_code, latest }) {
  if (total === 0) return fill("refusals", muted("No order was refused in this period."));
  const codes = Object.entries(by_code).sort(([, a], [, b]) => b - a).map(([code, count]) => el("span", el("code", code), ` ${whole(count)}`));
  fill("refusals",
    el("p.big", whole(total), el("small", total === 1 ? " order refused" : " orders refused")), el("p.muted.spread", codes),
    latestOf(latest, total, describeRefusal));
}

const smallPrint = (lines, total) => [...lines, cutNote(lines.length, total)].filter(Boolean).map((line) => el("small", line));
const describeLiquidation = (l) => `${times(l.leverage)} ${coin(l.symbol)} ${l.side} lost ${cents(l.margin_lost)}, ${when(l.time)}`;

function showInterventions(r) {
  const changes = r.latest_settings_changes.slice(0, listed).map((c) => `${c.setting} ${c.from} → ${c.to}, by ${when(c.time)}`);
  const liquidations = (r.latest_liquidations ?? []).slice(0, listed).map(describeLiquidation);
  const counts = [
    [["Liquidations", ...smallPrint(liquidations, r.liquidations)], r.liquidations],
    ["Kill switch trips", r.trips], ["Resumes", r.resumes], ["Resets", r.resets], ["Write-offs", r.write_offs],
    [["Changes of settings", ...smallPrint(changes, r.settings_changes)], r.settings_changes],
  ].filter(([, count]) => count > 0);
  fill("conduct", counts.length ? pairs(counts) : muted("No trip, resume, reset or change of settings."));
}
