// Says which of the figures on the page can no longer be trusted, and why.

import { byId, el, fill } from "./dom.js";
import { fullTime } from "./format.js";
import { showNotices } from "./notices.js";
import { showSeal } from "./proof.js";

// An answer is old once several polls have failed to renew it, as in a tab that was hidden.
const oldAfter = 45_000;
// A newer answer most often follows a change at once, and a label that only flashes helps no one.
const grace = 700;

let latest = { stamp: null, since: 0 };

export function showFreshness(view, feeds, stamp) {
  const { accounts, overview, report, verify } = feeds;
  if (stamp !== latest.stamp) latest = { stamp, since: Date.now() };
  const hasLapsed = (feed) => Boolean(accounts.error || feed.error) || Date.now() - feed.answeredAt > oldAfter;
  const isBehind = (feed) => feed.stamp !== stamp && Date.now() - latest.since > grace;

  const booksAreOld = view.exists && overview.answer !== null && hasLapsed(overview);
  const verdictIsOld = report.answer !== null && (hasLapsed(report) || isBehind(report));
  byId("details").classList.toggle("old", booksAreOld);
  byId("result").classList.toggle("old", booksAreOld || verdictIsOld);
  byId("switcher").classList.toggle("old", Boolean(accounts.error || feeds.ranking.error));
  byId("trials-card").classList.toggle("old", Boolean(accounts.error || feeds.trials.error));
  byId("verdict-age").hidden = !verdictIsOld || booksAreOld;
  if (report.error && !report.answer) {
    fill("verdict", el("h1.muted", "There is no report"));
    // With no overview either, nothing else has said that this part of the page applies.
    if (!overview.answer) byId("result").hidden = false;
  }

  if (!view.exists) showSeal(null);
  else if (verify.answer?.result.ok === false) showSeal("failed");
  else if (booksAreOld) showSeal("old");
  else if (verify.error || (overview.error && verify.answer)) showSeal("unknown");
  else if (verify.answer) showSeal(hasLapsed(verify) || isBehind(verify) ? "pending" : "verified");

  // While the server itself fails, what the other feeds say is only an echo of that.
  const failures = (accounts.error ? [accounts] : Object.values(feeds)).flatMap((feed) => feed.error?.message ?? []);
  const troubles = [...new Set([...failures, ...(accounts.answer?.problem ? [accounts.answer.problem] : [])])];
  if (booksAreOld) troubles.push(`${troubles.pop()?.replace(/[^.?]$/, "$&.") ?? ""} The faded figures are from ${fullTime(overview.answeredAt)} UTC.`);
  showNotices(troubles, booksAreOld || !view.exists ? [] : (overview.answer?.warnings ?? []));
}

// The figures leave the document, so that whoever sits down next cannot read them.
export function showSignedOut(reason) {
  const again = Object.assign(el("a", "Sign in"), { href: location.search || "./" });
  document.querySelector("main").replaceChildren(el("p.notice", `${reason} `, again));
  for (const id of ["identity", "seal", "sign-out", "updated"]) byId(id).remove();
  document.title = "attest";
}
