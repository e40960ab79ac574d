// Shows whether the books were verified, and when.

import { byId, el, fill, muted } from "./dom.js";
import { when } from "./format.js";

const seals = {
  verified: ["good", "✓ Books verified"],
  failed: ["bad", "✗ Verification failed"],
  pending: ["muted", "Verifying…"],
  old: ["muted", "Out of date"],
  unknown: ["muted", "Not verified"],
};

// A state of null hides the seal.
export function showSeal(state) {
  const [tone, text] = seals[state] ?? ["", ""];
  Object.assign(byId("seal"), { className: tone, hidden: !state });
  fill("seal", text);
  if (state === "unknown") fill("proof", muted("The journal could not be checked just now."));
}

export function showProof({ as_of, whole_at, result }) {
  // A failure goes at the top too, since books that do not balance give no cards.
  byId("failure").hidden = result.ok;
  if (!result.ok) {
    fill("failure", el("p.bad", result.summary), muted("Trust no figure of this account until ", el("code", "attest verify"), " passes."));
    return fill("proof", el("p.bad", result.summary));
  }
  const checked = whole_at && when(whole_at) !== when(as_of)
    ? `New entries checked ${when(as_of)}, and the whole journal ${when(whole_at)}.`
    : `The whole journal was checked ${when(as_of)}.`;
  fill("proof", el("p", result.summary), result.head && el("code.hash", result.head), muted(`${checked} It proves the books, not that a price was true.`));
}
