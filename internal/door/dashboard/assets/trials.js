// Sets the trials side by side, with each one's verdict and periods.

import { byId, el, fill, link, muted, table } from "./dom.js";
import { capitalised, change, counted, evidenceOf, fullTime, whole } from "./format.js";

const marketLabel = ({ market }) => market && el("span.label", capitalised(market));

export function showTrials({ trials, warnings }) {
  byId("trials-card").hidden = trials.length + warnings.length === 0;
  const finished = trials.filter((t) => t.finished);
  fill("trials-summary", el("strong", counted(trials.length, "trial")), el("span.muted", `${finished.length} finished`));
  const rows = finished.map((t) => [
    [el("strong", t.name), marketLabel(t)], change(t.return_pct), change(t.equally_exposed_hold_pct), change(t.buy_and_hold_pct), whole(t.trades), evidenceOf(t.verdict),
  ]);
  const allowance = finished.length > 1 ? ` The evidence allows for ${finished.length} trials being compared.` : "";
  fill("trials",
    rows.length > 0 && [table(["Trial", "Return", "Equal exposure", "Holding", "Trades", "Evidence"], rows), muted(`Returns are the average of a period.${allowance}`)],
    warnings.map((warning) => muted(warning)), trials.flatMap(describe));
}

// The server keeps the disguise of an unfinished blind trial, so its dates are those that the agent sees.
function describe({ name, market, blind, finished, summary, steps, periods, warnings }) {
  const rows = periods.map((p) => [
    link({ account: p.account }, p.account), fullTime(p.from), change(p.return_pct), change(p.buy_and_hold_pct),
    whole(p.trades), whole(p.refusals), whole(p.wrong_claims),
  ]);
  const disguise = finished ? "These are the real dates. Its accounts still show the made-up ones." : `Its dates and ${market === "stocks" ? "tickers" : "coins"} are made up until it has finished.`;
  return [
    el("h3", name, blind && el("span.label", "Blind"), !finished && el("span.label", `${whole(steps.done)} of ${counted(steps.total, "step")}`)),
    el("p", summary), blind && muted(disguise), ...warnings.map((warning) => muted(warning)),
    rows.length > 0 && table(["Period", "From", "Return", "Holding", "Trades", "Refused", "Wrong claims"], rows),
  ];
}
