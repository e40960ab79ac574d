// Shows the kill switch, and how near the account is to its limits.

import { el, fill, muted, pairs } from "./dom.js";
import { capitalised, cents, coin, fullTime, gain, times, whole } from "./format.js";
import { words } from "./market.js";

// What each market calls the orders that the limits hold up.
const wordings = {
  spot: { adding: "Buys", counted: "Buy orders" },
  perps: { adding: "Orders that open or add to a position", counted: "Entry orders" },
};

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

function whenItLifts({ isOwner, account }, { trip_lifts }) {
  const resume = isOwner ? el("code", `attest resume${account === "default" ? "" : ` --account ${account}`}`) : "the owner";
  return trip_lifts ? el("p", `It lifts at ${fullTime(trip_lifts)} UTC, unless it is lifted sooner by `, resume, ".") : el("p", "It stays until it is lifted by ", resume, ".");
}

export function showRisk(view, overview) {
  const { today, kill_switch, limits, equity } = overview;
  const { adding, counted } = wordings[overview.market] ?? wordings.spot;
  const nearest = nearestLimit(overview);
  const meter = lossMeter(kill_switch.tripped || !nearest ? 1 : Math.max(0, 1 - nearest.room / nearest.allows));
  let state;
  if (kill_switch.tripped) {
    state = [el("p.big.bad", "Tripped"), meter, muted(`${adding} are refused: ${kill_switch.reason}.`), whenItLifts(view, overview)];
  } else if (equity === null) {
    state = [el("p.big", "Armed"), muted(`${adding} are refused while equity is unknown.`)];
  } else if (!nearest) {
    state = [el("p.big", "Armed"), muted("The day's loss is measured from its next order.")];
  } else {
    state = [el("p.big", "Armed", el("small", ` ${cents(nearest.room)} from tripping`)), meter];
  }
  const rows = [
    today.pnl !== null && ["Today so far", gain(today.pnl)],
    ["Daily loss limit", cents(today.max_loss)],
    limits.max_drawdown_pct && ["Drawdown limit", `${limits.max_drawdown_pct}%`],
    ["Largest order", cents(limits.max_order_notional)],
    limits.max_leverage && ["Most leverage", times(limits.max_leverage)],
    limits.max_position_notional && [`Most in one ${words.asset}`, cents(limits.max_position_notional)],
    limits.max_orders_per_day && [`${counted} today`, `${whole(limits.orders_today)} of ${whole(limits.max_orders_per_day)}`],
    limits.allowed_symbols && [`${capitalised(words.asset)}s allowed`, limits.allowed_symbols.map(coin).join(", ") || "None"],
  ];
  fill("risk", state, pairs(rows.filter(Boolean)));
}
