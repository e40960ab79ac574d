// Shows the account as it stands now, whether the page is served or saved as a file.

import { showMarks } from "./chart.js";
import { byId, el, fill, table } from "./dom.js";
import { cents, coin, fullTime, gain, price, quantity, when, whole } from "./format.js";
import { showRisk } from "./risk.js";
import { showOrders, showTrades } from "./trades.js";
import { showWelcome } from "./welcome.js";

export function showOverview(view, overview) {
  const empty = overview.trades === 0 && view.wholeRun;
  byId("welcome").hidden = !empty;
  byId("result").hidden = empty;
  byId("details").hidden = false;
  // The notice has the cause of an outage, so the report need not repeat it.
  byId("result").classList.toggle("unpriced", overview.equity === null);
  if (empty) showWelcome(view, overview);
  showIdentity(view, overview);
  showPositions(overview);
  showOrders(overview.open_orders);
  showTrades(view, overview);
  showMarks(overview.marks ?? []);
  showRisk(view, overview);
  fill("updated", `As of ${fullTime(overview.as_of)}.`);
}

function showIdentity(view, overview) {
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

function showPositions({ positions, cash, reserved_cash, equity, unrealized_pnl }) {
  const rows = positions.map((p) => [
    el("strong", coin(p.symbol)), quantity(p.quantity), price(p.avg_cost), price(p.mark), cents(p.value), gain(p.unrealized_pnl),
  ]);
  rows.push([["Cash", reserved_cash > 0 && el("span.muted", ` (${whole(reserved_cash)} reserved)`)], "", "", "", cents(cash), ""]);
  rows.push([el("strong", "Equity"), "", "", "", el("strong", cents(equity)), gain(unrealized_pnl)]);
  fill("positions", table(["Coin", "Quantity", "Average cost", "Mark", "Value", "Unrealized"], rows));
}
