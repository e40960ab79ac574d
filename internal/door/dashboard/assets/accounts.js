// The switcher: every account by name at once, and ranked as soon as the comparison has come.

import { byId, el, fill, link, muted, table } from "./dom.js";
import { capitalised, change, counted, evidenceOf, fullTime, percent, whole } from "./format.js";

const leadersShown = 3;
const headings = ["Account", "Return", "Equal exposure", "Max drawdown", "Trades", "Evidence"];

let shown = { view: null, accounts: [], ranking: null };

export const showAccounts = (view, accounts) => show({ view, accounts });
export const showRanking = (view, ranking) => show({ view, ranking });

function show(news) {
  shown = { ...shown, ...news };
  const { view, accounts, ranking } = shown;
  byId("switcher").hidden = accounts.length < (view.exists ? 2 : 1);
  const unreadable = accounts.filter((a) => a.unreadable).length;
  fill("leaders", el("strong", counted(accounts.length, "account")), unreadable > 0 && el("span.bad", `${unreadable} cannot be read`),
    ranking ? leaders(ranking) : accounts.length > 1 && el("span.muted.awaited", "Comparing…"));

  const wanted = byId("filter").value.trim().toLowerCase();
  const fits = (name) => name.toLowerCase().includes(wanted) && accounts.some((a) => a.name === name);
  const sections = groups(accounts, ranking).flatMap(([title, members]) => {
    const rows = members.filter(({ name }) => fits(name)).map(row);
    return rows.length ? [title && el("h3", title), table(headings, rows)] : [];
  });
  const allowance = ranking?.compared > 1 && muted(`The evidence allows for the ${ranking.compared} accounts that traded, since the best of many looks good by luck.`);
  fill("accounts", sections.length ? [...sections, allowance] : muted("No account's name has that in it."));
}

// Live accounts and replays are never ranked against each other.
function leaders({ live_accounts, replay_accounts }) {
  const ranked = live_accounts.length ? live_accounts : replay_accounts;
  if (ranked.length === 0) return el("span.muted", "None can be ranked yet");
  const best = ranked.slice(0, leadersShown).map((a, i) => el("span", `${i + 1}. ${a.name} `, change(a.return_pct)));
  return [el("span.muted", `${ranked[0].replay ? "Replays by" : "By"} return since ${fullTime(ranked[0].from)}`), ...best];
}

function groups(accounts, ranking) {
  if (!ranking) return [["", accounts]];
  const { live_accounts: live, replay_accounts: replays, unranked_accounts: unranked } = ranking;
  const reported = new Set([...live, ...replays, ...unranked].map(({ name }) => name));
  const titled = (kind, ranked) => [ranked.length > 0 && `${kind}, ${fullTime(ranked[0].from)} to ${fullTime(ranked[0].to)}`, ranked];
  return [titled("On live prices", live), titled("On replays", replays), ["Not ranked", [...unranked, ...accounts.filter(({ name }) => !reported.has(name))]]];
}

function row(a) {
  const { account, last } = shown.view;
  // Another account may have had no earlier run.
  const name = [
    link({ account: a.name, last: last === "earlier" ? "" : last }, a.name, a.name === account),
    a.market && a.market !== "spot" && el("span.label", capitalised(a.market)), a.liquidations > 0 && el("span.label", counted(a.liquidations, "liquidation")),
    a.replay && el("span.label", "Replay"), a.imported && el("span.label", "Imported"), a.reason && el("small", capitalised(a.reason)),
  ];
  if (a.unreadable) return [[...name, el("small.bad", "Its books cannot be read")], "", "", "", "", ""];
  if (!a.verdict) return [name, "", "", "", whole(a.trades), ""];
  return [name, change(a.return_pct), change(a.equally_exposed_hold_pct), percent(a.max_drawdown_pct), whole(a.trades), evidenceOf(a.verdict)];
}

byId("filter").addEventListener("input", () => show({}));
byId("filter").addEventListener("keydown", ({ key }) => key === "Enter" && byId("accounts").querySelector("a")?.click());
