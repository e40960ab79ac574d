// Shows the account as it stands now.

import { byId, el, fill, link, muted, pairs, table } from "./dom.js";
import { capitalised, cents, coin, counted, currency, fullTime, gain, price, quantity, when, whole } from "./format.js";

// cards.css hides the trades after this many, until they are asked for.
const tradesAtFirst = 8;

export function showIdentity(view, overview) {
  const labels = [
    view.synthetic && "Synthetic: made-up prices and trades",
    overview.replay && `Replay, ${overview.finished ? "finished" : "clock"} at ${fullTime(overview.now)}`,
    overview.imported && "Imported",
    overview.demo_feed && `Demo feed: ${overview.demo_feed}`,
    overview.settling && `Settling, up to ${when(overview.settling.through)}`,
    overview.kill_switch.tripped && "Kill switch tripped",
  ];
  const run = overview.run > 1 && el("span.muted", `run ${overview.run}`);
  fill("identity", el("strong", view.account), run, labels.filter(Boolean).map((label) => el("span.label", label)));
}

export function showBooks(view, overview) {
  const empty = overview.trades === 0 && view.wholeRun;
  byId("welcome").hidden = !empty;
  byId("result").hidden = empty;
  byId("details").hidden = false;
  if (empty) showNextSteps(view, overview);
  showPositions(overview);
  showOrders(overview.open_orders);
  showTrades(overview);
  showRisk(overview);
}

function showNextSteps({ account }, { replay }) {
  const flag = account === "default" ? "" : ` --account ${account}`;
  const steps = [
    ["Connect an agent", "attest setup --help"],
    ["Or place an order yourself", `attest buy ${replay ? "COIN" : "BTC"} --usd 500${flag}`],
    replay ? ["Then move the clock", `attest advance 1d${flag}`] : ["Or see a made-up month", "attest demo --dashboard --listen :0"],
  ];
  fill("next-steps", steps.map(([what, command]) => el("div", el("dt", what), el("dd", el("code", command)))));
}

function showPositions({ positions, cash, reserved_cash, equity, unrealized_pnl }) {
  const rows = positions.map((p) => [
    el("strong", coin(p.symbol)), quantity(p.quantity), price(p.avg_cost), price(p.mark), cents(p.value), gain(p.unrealized_pnl),
  ]);
  rows.push([["Cash", reserved_cash > 0 && el("span.muted", ` (${whole(reserved_cash)} reserved)`)], "", "", "", cents(cash), ""]);
  rows.push([el("strong", "Equity"), "", "", "", el("strong", cents(equity)), gain(unrealized_pnl)]);
  fill("positions", table(["Coin", "Quantity", "Average cost", "Mark", "Value", "Unrealized"], rows, ["Quantity", "Average cost", "Mark"]));
}

function entry(order, what, outcome) {
  const note = order.note && el("q", el("bdi", order.note));
  return el("li", el(`span.side.${order.side}`, capitalised(order.side)), el("span.what", what), el("span.outcome", outcome), el("time", when(order.time)), note);
}

function showOrders(orders) {
  const entries = orders.map((order) => entry(order, order.request.replace(`${order.side} `, "")));
  fill("orders", entries.length ? el("ul.entries", entries) : muted("No order is waiting."));
}

function showTrades({ fills, trades }) {
  const entries = fills.map((f) => entry(
    f,
    [`${cents(f.notional)} ${currency} of `, el("strong", coin(f.symbol)), ` at ${price(f.price)}`, f.stop_price && el("span.muted", " (stop)")],
    f.side === "sell" && gain(f.realized_pnl),
  ));
  const rest = trades > fills.length && el("p.muted.rest", `The latest ${fills.length} of ${whole(trades)}. `, el("code", "attest export"), " has them all.");
  fill("trades", entries.length ? el("ul.entries", entries) : muted("Trades appear here, with the agent's reason for each."), rest);
  byId("more").hidden = fills.length <= tradesAtFirst;
}

function lossMeter(share) {
  const bar = el(share < 0.8 ? "div" : "div.near");
  bar.style.width = `${Math.min(100, 100 * share)}%`;
  return Object.assign(el("div.meter", bar), { role: "meter", ariaLabel: "Share of the loss limit used", ariaValueNow: Math.round(100 * share) });
}

// Finds the loss limit that would trip first: how much it allows, and how much of that is left.
function nearestLimit({ today, limits, equity }) {
  const daily = Number(today.max_loss);
  const drawdown = (limits.peak_equity * limits.max_drawdown_pct) / 100;
  const running = [
    today.pnl !== null && { allows: daily, room: daily + Number(today.pnl) },
    limits.peak_equity && equity !== null && { allows: drawdown, room: drawdown - (limits.peak_equity - equity) },
  ];
  return running.filter(Boolean).sort((a, b) => a.room - b.room)[0];
}

function showRisk(overview) {
  const { today, kill_switch, limits, equity } = overview;
  const nearest = nearestLimit(overview);
  const meter = lossMeter(kill_switch.tripped || !nearest ? 1 : Math.max(0, 1 - nearest.room / nearest.allows));
  let state;
  if (kill_switch.tripped) {
    state = [el("p.big.bad", "Tripped"), meter, muted(`Buys are refused: ${kill_switch.reason}.`)];
  } else if (equity === null) {
    state = [el("p.big", "Unknown"), muted("A position has no live price, so buys are refused.")];
  } else if (!nearest) {
    state = [el("p.big", "Off"), muted("The day's loss is measured from its next order.")];
  } else {
    state = [el("p.big", cents(nearest.room), el("small", " from tripping")), meter];
  }
  const rows = [
    today.pnl !== null && ["Today so far", gain(today.pnl)],
    ["Daily loss limit", cents(today.max_loss)],
    limits.max_drawdown_pct && ["Drawdown limit", `${limits.max_drawdown_pct}%`],
    ["Largest order", cents(limits.max_order_notional)],
    limits.max_position_notional && ["Most in one coin", cents(limits.max_position_notional)],
    limits.max_orders_per_day && ["Buy orders today", `${whole(limits.orders_today)} of ${whole(limits.max_orders_per_day)}`],
    limits.allowed_symbols && ["Coins allowed", limits.allowed_symbols.map(coin).join(", ") || "None"],
  ];
  fill("risk", state, pairs(rows.filter(Boolean)));
}

export function showProof({ as_of, result }) {
  const [tone, text] = { true: ["good", "✓ Books verified"], false: ["bad", "✗ Verification failed"] }[result.ok] ?? ["muted", "Not verified"];
  Object.assign(byId("seal"), { className: tone, textContent: text, hidden: false });
  if (!result.ok) {
    fill("proof", el(`p.${tone}`, result.summary), muted(el("code", "attest verify"), " checks it again."));
    return;
  }
  fill("proof", el("p", result.summary), result.head && el("code.hash", result.head), muted(`Checked ${when(as_of)}. It proves the books, not that a price was true.`));
}

export function showAccounts(view, accounts) {
  if (!accounts?.length) return;
  const rows = accounts.map((a) => [
    [link({ account: a.name, last: view.last }, a.name, a.name === view.account), a.replay && el("span.label", "Replay"), a.imported && el("span.label", "Imported")],
    fullTime(a.started), cents(a.starting_balance), cents(a.cash), counted(a.positions, "coin"), whole(a.trades),
  ]);
  fill("accounts", table(["Name", "Run began", "Started with", "Cash", "Holds", "Trades"], rows, ["Run began", "Started with", "Holds"]));
}
