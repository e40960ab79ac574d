// Asks for the figures every few seconds, and hands each answer to what shows it.

import { showAccounts, showProof } from "./books.js";
import { hasAnswered, notify, showOverview } from "./page.js";
import { showPeriods, showReport, showNoReport } from "./report.js";

const pollEvery = 10_000;
const query = new URLSearchParams(location.search);
const view = { account: query.get("account") ?? "", last: query.get("last") ?? "", synthetic: false };
view.wholeRun = !view.last;

async function ask(what) {
  const response = await fetch(`api/${what}?` + new URLSearchParams({ account: view.account, last: view.last })).catch(() => {
    throw new Error("attest is not answering, so these figures may be out of date. Is it still running?");
  });
  if (response.status === 401) throw new Error("You are signed out. Reload the page to sign in.");
  const answer = await response.json().catch(() => ({ reason: `The server answered with status ${response.status} and no figures.` }));
  if (answer.reason) throw new Error(answer.reason);
  return answer;
}

// Each question has a loop of its own, so a long journal holds up only the parts that read it.
async function poll(what, show, showFailure) {
  if (!document.hidden || !hasAnswered(what)) {
    try {
      const answer = await ask(what);
      show(answer);
      notify(what, what === "overview" ? answer.warnings : []);
    } catch (error) {
      showFailure?.(error);
      notify(what, [error.message]);
    }
  }
  setTimeout(poll, pollEvery, what, show, showFailure);
}

// With no account asked for, one that exists is better than an empty default.
function chooseAccount({ account, accounts }) {
  const names = (accounts ?? []).map(({ name }) => name);
  return account || (names.includes("default") ? "default" : (names[0] ?? "default"));
}

let started = false;
poll("accounts", (answer) => {
  Object.assign(view, { account: chooseAccount(answer), synthetic: answer.synthetic });
  document.getElementById("sign-out").hidden = !answer.sign_out;
  showAccounts(view, answer.accounts);
  if (started) return;
  started = true;
  document.title = `${view.account} · attest`;
  showPeriods(view);
  poll("overview", (overview) => showOverview(view, overview));
  poll("report", showReport, showNoReport);
  poll("verify", showProof, (error) => showProof({ result: { ok: null, summary: error.message } }));
});
