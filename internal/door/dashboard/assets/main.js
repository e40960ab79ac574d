// Asks for the figures every few seconds, and hands each answer to what shows it.

import { showAccounts, showRanking } from "./accounts.js";
import { byId, el, fill } from "./dom.js";
import { createFeed } from "./feed.js";
import { showFreshness, showSignedOut } from "./freshness.js";
import { showOverview } from "./page.js";
import { showPeriods } from "./periods.js";
import { showProof } from "./proof.js";
import { showReport } from "./report.js";
import { showTrials } from "./trials.js";
import { showNoAccount } from "./welcome.js";

const second = 1000;
// A comparison reads every account, so it rests this many times as long as it took.
// In an outage it is slow only from waiting, and the limit keeps its unknown figures from outlasting that.
const restFactor = 10;
const longestRest = 30 * second;

const query = new URLSearchParams(location.search);
const view = { account: query.get("account") ?? "", last: query.get("last") ?? "", exists: false };
view.wholeRun = !view.last;
let signedIn = true;

// The verdict is behind once the books, a replay's clock or the supply of prices has changed.
function stamp() {
  const { entries, now, equity } = feeds.overview.answer ?? {};
  return [entries, now, equity === null].join();
}

function feed(route, patience, show, next) {
  const settled = (ended) => {
    if (!signedIn) return;
    signedIn = ended.error?.kind !== "denied";
    if (!signedIn) return showSignedOut(ended.error.message);
    next?.(ended);
    judge();
  };
  return createFeed(route, {
    query: () => ({ account: view.account, last: view.last }),
    show: (answer) => signedIn && show(answer),
    stamp, patience, settled,
  });
}

const catchUp = (ended) => !ended.error && ended.stamp !== stamp() && ended.refresh();
const feeds = {
  // This one needs no price and no journal, so a wait for it means that the server is stuck.
  accounts: feed("accounts", 8 * second, chooseAccount, afterAccounts),
  overview: feed("overview", 60 * second, showAccount, () => [feeds.report, feeds.verify].forEach((f) => f.refresh())),
  report: feed("report", 600 * second, showReport, catchUp),
  verify: feed("verify", 600 * second, showProof, catchUp),
  ranking: feed("ranking", 600 * second, (ranking) => showRanking(view, ranking)),
  trials: feed("trials", 600 * second, showTrials),
};

// Only the owner is given the list of accounts. With none asked for, one that exists is better than an empty default.
function chooseAccount({ account, accounts: readable, unreadable, problem, synthetic, sign_out }) {
  byId("sign-out").hidden = !sign_out;
  // A list that failed says nothing of who is asking, nor of which accounts there are.
  if (problem) {
    view.exists = view.account !== "";
    return;
  }
  const accounts = readable?.concat((unreadable ?? []).map((name) => ({ name, unreadable: true })));
  const names = accounts?.map(({ name }) => name);
  view.account ||= names ? ([account, "default"].find((name) => names.includes(name)) ?? names[0] ?? "") : account || "default";
  Object.assign(view, { synthetic, isOwner: Boolean(names), exists: names?.includes(view.account) ?? true });
  document.title = view.exists ? `${view.account} · attest` : "attest";
  // The overview names the account in full, but books that cannot be read give none.
  if (view.exists && !feeds.overview.answer) fill("identity", el("strong", view.account));
  showAccounts(view, accounts ?? []);
  if (!view.exists) showNoAccount(view, names);
}

function afterAccounts({ answer, error }) {
  if (error) return;
  if (view.exists) feeds.overview.refresh();
  const listed = (answer.accounts?.length ?? 0) + (answer.unreadable?.length ?? 0);
  const comparisons = [listed > 1 && feeds.ranking, listed > 0 && feeds.trials];
  for (const comparison of comparisons.filter(Boolean)) {
    if (Date.now() - comparison.answeredAt >= Math.min(restFactor * comparison.took, longestRest)) comparison.refresh();
  }
}

function showAccount(overview) {
  showOverview(view, overview);
  showPeriods(view, overview);
}

const judge = () => signedIn && showFreshness(view, feeds, stamp());

function refresh() {
  if (!signedIn || document.hidden) return;
  feeds.accounts.refresh();
  judge();
}

feeds.accounts.refresh();
setInterval(refresh, 10 * second);
setInterval(judge, second);
document.addEventListener("visibilitychange", refresh);
