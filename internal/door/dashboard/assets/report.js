// Shows the report: the verdict, the figures behind it, and how the agent behaved.

import { showCurve } from "./chart.js";
import { showConduct } from "./conduct.js";
import { byId, el, fill, muted, table } from "./dom.js";
import { capitalised, cents, chance, change, coin, counted, fullTime, funding, gain, percent, ratio, whole, wholePercent } from "./format.js";
import { useWordsOf, words } from "./market.js";

export function showReport(report) {
  if (isStocks(report)) useWordsOf("stocks");
  byId("performance").hidden = false;
  showVerdict(report);
  showFigures(report);
  showCurve(report.curve, coin(report.benchmark.symbol));
  showCaveats(report);
  showCoins(report);
  showConduct(report);
}

const isPerps = (report) => "funding_paid" in report;
const isStocks = (report) => "dividends" in report;

// The reason for an unknown figure ends with its cause in brackets, which the caveats give once.
const withoutCause = (reason) => reason.split(" (")[0];

// The evidence leads and sets the tone, whatever the outcome: being ahead by luck is no success.
function showVerdict({ verdict, unknown }) {
  const { evidence, caution } = verdict;
  const headline = unknown.return_pct ? verdict.headline.replace(unknown.return_pct, () => withoutCause(unknown.return_pct)) : verdict.headline;
  const [, finding, detail] = headline.match(/^([^:.(]+): (.*)$/) ?? [];
  byId("result").dataset.evidence = evidence;
  fill("verdict", el(finding ? "h1" : "h1.sentence", finding ?? headline), el("p", detail && `${capitalised(detail)} `, el("span.muted", caution)));
}

function showFigures(r) {
  const held = coin(r.benchmark.symbol);
  const luck = r.verdict.luck_p;
  // A gap in the prices leaves the drawdown unknown too, and is explained under the chart.
  const whyNot = (name) => (r.unknown[name] === r.unknown.max_drawdown_pct ? "some prices are unknown" : r.unknown[name]);
  const ratioOrWhyNot = (name, aside) => (r[name] === null ? ["–", whyNot(name)] : [ratio(r[name]), aside]);
  const average = (amount, ifNone) => (amount === null ? ifNone : gain(amount).textContent);
  const long = r.average_exposure_pct && Math.round(r.average_exposure_pct) - Math.round(r.average_short_pct);
  const exposed = isPerps(r) ? `${wholePercent(long)} long, ${wholePercent(r.average_short_pct)} short` : `in ${words.asset}s`;
  const figures = [
    ["Return", change(r.return_pct), ["P&L ", gain(r.total_pnl).textContent, isStocks(r) && `, dividends ${cents(r.dividends)}`]],
    ["Equally exposed hold", change(r.equally_exposed_hold_pct), `same ${words.asset}s, no timing`],
    [`Holding ${held}`, change(r.benchmark.return_pct), [`${words.asset}s traded `, change(r.basket_pct).textContent]],
    ["Chance by luck", luck === null ? "–" : chance(luck), counted(r.position_changes, "change of position", "changes of position")],
    ["Max drawdown", percent(r.max_drawdown_pct), `${held} ${percent(r.benchmark.max_drawdown_pct)}`],
    ["Exposure", wholePercent(r.average_exposure_pct), `${exposed}, on average`],
    ["Sharpe ratio", ...ratioOrWhyNot("sharpe_ratio", "return for its swings")],
    ["Sortino ratio", ...ratioOrWhyNot("sortino_ratio", "return for its falls")],
    ["Trades won", r.closed_trades ? wholePercent(r.win_rate_pct) : "–", `${whole(r.won_trades)} of ${whole(r.closed_trades)} closed`],
    ["Profit factor", ...ratioOrWhyNot("profit_factor", "wins over losses")],
    ["Average win", average(r.average_win, "–"), `average loss ${average(r.average_loss, "none")}`],
    ["Fees", cents(r.fees), [`slippage ${cents(r.slippage)}`, isPerps(r) && `, ${funding(r.funding_paid)}`]],
  ];
  fill("figures", figures.map(([name, value, aside]) => el("div", el("dt", name), el("dd.big", value), el("dd.muted", aside))));
}

function showCaveats(report) {
  const { from, to, interval, caveats, unknown } = report;
  const holding = isStocks(report) ? "Holding includes splits and dividends. " : "";
  // These are never shown as unknown, or have their reason beside them.
  const unshown = ["win_rate_pct", "buy_and_hold_pct", "sharpe_ratio", "sortino_ratio", "profit_factor", "average_win", "average_loss"];
  const reasons = Object.keys(unknown).filter((name) => !unshown.includes(name)).map((name) => unknown[name]);
  const cause = reasons.map((reason) => reason.slice(withoutCause(reason).length)).find(Boolean);
  fill("caveats",
    muted(`${fullTime(from)} to ${fullTime(to)}, valued on ${interval} candles. ${holding}${caveats.join(" ")}`),
    reasons.length > 0 && el("p.muted.unknowns", `Some figures are unknown: ${[...new Set(reasons.map(withoutCause))].join("; ")}${cause ?? ""}.`));
}

function showCoins(report) {
  const ifPerps = (cell) => (isPerps(report) ? [cell] : []);
  const ifStocks = (cell) => (isStocks(report) ? [cell] : []);
  const rows = report.coins.map((c) => [
    el("strong", coin(c.symbol)), whole(c.trades), cents(c.fees), ...ifPerps(cents(c.funding_paid)), ...ifStocks(cents(c.dividends)),
    gain(c.realized_pnl), gain(c.pnl), change(c.hold_pct),
  ]);
  const headings = [
    capitalised(words.asset), "Trades", "Fees", ...ifPerps("Funding paid"), ...ifStocks("Dividends"),
    "Realized", "P&L", isStocks(report) ? "Holding it" : "Its price",
  ];
  fill("coins-title", `Result by ${words.asset}`);
  fill("coins", rows.length ? table(headings, rows) : muted(`No ${words.asset} was traded in this period.`));
}
