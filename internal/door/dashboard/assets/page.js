// Shows the account as it stands now, whether the page is served or saved as a file.

import { showMarks } from "./chart.js";
import { byId, el, fill } from "./dom.js";
import { fullTime, when } from "./format.js";
import { hoursOf, useWordsOf } from "./market.js";
import { showPositions } from "./positions.js";
import { showRisk } from "./risk.js";
import { showOrders, showTrades } from "./trades.js";
import { showWelcome } from "./welcome.js";

export function showOverview(view, overview) {
  useWordsOf(overview.market);
  const empty = overview.trades === 0 && view.wholeRun;
  byId("welcome").hidden = !empty;
  byId("result").hidden = empty;
  byId("details").hidden = false;
  // The notice has the cause of an outage, so the report need not repeat it.
  byId("result").classList.toggle("unpriced", overview.equity === null);
  if (empty) showWelcome(view, overview);
  showIdentity(view, overview);
  showPositions(overview);
  showOrders(overview);
  showTrades(view, overview);
  showMarks(overview.marks ?? []);
  showRisk(view, overview);
  fill("updated", `As of ${fullTime(overview.as_of)}.`);
}

function showIdentity(view, overview) {
  const labels = [
    view.synthetic && "Synthetic: made-up prices and trades",
    overview.market === "perps" && "Perpetuals",
    overview.market === "stocks" && "US stocks",
    !overview.finished && hoursOf(overview),
    overview.replay && `Replay, ${overview.finished ? "finished" : "clock"} at ${fullTime(overview.now)}`,
    overview.imported && "Imported",
    overview.demo_feed && `Demo feed: ${overview.demo_feed}`,
    overview.settling && `Settling, up to ${when(overview.settling.through)}`,
    overview.kill_switch.tripped && "Kill switch tripped",
  ];
  const run = overview.run > 1 && el("span.muted", `run ${overview.run}`);
  fill("identity", el("strong", view.account), run, labels.filter(Boolean).map((label) => el("span.label", label)));
}
