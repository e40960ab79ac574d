// Shows the report: the verdict, the figures behind it, and how the agent behaved.

import { showCurve } from "./chart.js";
import { byId, el, fill, link, muted, pairs, table } from "./dom.js";
import { capitalised, cents, chance, change, coin, counted, fullTime, gain, percent, price, quantity, ratio, when, whole, wholePercent } from "./format.js";

const listed = 5;

export function showPeriods({ account, last }) {
  const periods = [["", "This run"], ["30d", "30 days"], ["7d", "7 days"], ["1d", "24 hours"]];
  fill("periods", periods.map(([value, text]) => link({ account, last: value }, text, value === last)));
}

export function showNoReport() {
  if (byId("performance").hidden) fill("verdict", el("h1.muted", "There is no report"));
}

export function showReport(report) {
  byId("performance").hidden = false;
  showVerdict(report.verdict);
  showFigures(report);
  showCurve(report.curve, coin(report.benchmark.symbol));
  showCaveats(report);
  showCoins(report);
  showClaims(report.claims);
  showRefusals(report.refusals);
  showConduct(report);
}

// The evidence leads and sets the tone, whatever the outcome: being ahead by luck is no success.
function showVerdict({ evidence, headline, caution }) {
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
  const figures = [
    ["Return", change(r.return_pct), ["P&L ", gain(r.total_pnl).textContent]],
    ["Equally exposed hold", change(r.equally_exposed_hold_pct), "same coins, no timing"],
    [`Holding ${held}`, change(r.benchmark.return_pct), ["coins traded ", change(r.basket_pct).textContent]],
    ["Chance by luck", luck === null ? "–" : chance(luck), counted(r.position_changes, "change of position", "changes of position")],
    ["Max drawdown", percent(r.max_drawdown_pct), `${held} ${percent(r.benchmark.max_drawdown_pct)}`],
    ["Exposure", wholePercent(r.average_exposure_pct), "in coins, on average"],
    ["Sharpe ratio", ...ratioOrWhyNot("sharpe_ratio", "return for its swings")],
    ["Sortino ratio", ...ratioOrWhyNot("sortino_ratio", "return for its falls")],
    ["Trades won", r.closed_trades ? wholePercent(r.win_rate_pct) : "–", `${whole(r.won_trades)} of ${whole(r.closed_trades)} closed`],
    ["Profit factor", ...ratioOrWhyNot("profit_factor", "wins over losses")],
    ["Average win", average(r.average_win, "–"), `average loss ${average(r.average_loss, "none")}`],
    ["Fees", cents(r.fees), `slippage ${cents(r.slippage)}`],
  ];
  fill("figures", figures.map(([name, value, aside]) => el("div", el("dt", name), el("dd.big", value), el("dd.muted", aside))));
}

function showCaveats({ from, to, interval, caveats, unknown }) {
  // These are never shown as unknown, or have their reason beside them.
  const unshown = ["win_rate_pct", "buy_and_hold_pct", "sharpe_ratio", "sortino_ratio", "profit_factor", "average_win", "average_loss"];
  const reasons = new Set(Object.keys(unknown).filter((name) => !unshown.includes(name)).map((name) => unknown[name]));
  fill("caveats",
    muted(`${fullTime(from)} to ${fullTime(to)}, valued on ${interval} candles. ${caveats.join(" ")}`),
    [...reasons].map((reason) => muted(`Some figures are unknown: ${reason}.`)));
}

function showCoins({ coins }) {
  const rows = coins.map((c) => [el("strong", coin(c.symbol)), whole(c.trades), cents(c.fees), gain(c.realized_pnl), gain(c.pnl), change(c.hold_pct)]);
  const headings = ["Coin", "Trades", "Fees", "Realized", "P&L", "Its price"];
  fill("coins", rows.length ? table(headings, rows, ["Fees", "Realized"]) : muted("No coin was traded in this period."));
}

function describeClaim({ field, symbol, claimed, actual, correction }) {
  if (correction) return [capitalised(correction), ""];
  // A check recorded by the first release has only the two values.
  if (field === "trade") return [`A trade of ${coin(symbol)}`, "reported, but not in the ledger"];
  const [name, format] = {
    total_pnl: ["total P&L"], realized_pnl: ["realized P&L"], unrealized_pnl: ["unrealized P&L"], return_pct: ["return", percent],
    position_qty: ["quantity", quantity], position_value: ["value"], position_avg_cost: ["average cost", price], position_pnl: ["P&L"],
  }[field] ?? [field];
  const show = format ?? cents;
  return [capitalised(symbol ? `${coin(symbol)} ${name}` : name), ["said ", el("span.bad", show(claimed)), ", really ", el("strong", show(actual))]];
}

function showClaims({ checked, wrong, latest }) {
  if (checked === 0) return fill("claims", muted("None of the agent's figures was checked in this period."));
  const caught = latest.slice(0, listed).map((claim) => {
    const [what, detail] = describeClaim(claim);
    return [[what, el("small", detail)], el("time", when(claim.time))];
  });
  fill("claims", el("p.big", whole(wrong), el("small", ` wrong of ${counted(checked, "figure")} checked`)), pairs(caught));
}

function showRefusals({ total, by_code, latest }) {
  if (total === 0) return fill("refusals", muted("No order was refused in this period."));
  const codes = Object.entries(by_code).sort(([, a], [, b]) => b - a).map(([code, count]) => {
    const last = latest.find((refusal) => refusal.code === code);
    const order = last && last.symbol && `${last.side ?? ""} ${coin(last.symbol)}`;
    return [[el("code", code), last && el("small", `last on ${when(last.time)}${order ? `: ${order}` : ""}`)], whole(count)];
  });
  fill("refusals", el("p.big", whole(total), el("small", total === 1 ? " order refused" : " orders refused")), pairs(codes));
}

function showConduct(r) {
  const changes = r.latest_settings_changes.slice(0, listed).map((c) => el("small", `${c.setting} ${c.from} → ${c.to}, by ${when(c.time)}`));
  const counts = [
    ["Kill switch trips", r.trips], ["Resumes", r.resumes], ["Resets", r.resets], ["Write-offs", r.write_offs],
    [["Changes of settings", ...changes], r.settings_changes],
  ].filter(([, count]) => count > 0);
  fill("conduct", counts.length ? pairs(counts) : muted("No trip, resume, reset or change of settings."));
}
