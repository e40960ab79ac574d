// Starts a saved page, in place of main.js: it shows the figures in the file, once.

import { byId, el, fill } from "./dom.js";
import { fullTime } from "./format.js";
import { showNotices } from "./notices.js";
import { showOverview } from "./page.js";
import { showProof, showSeal } from "./proof.js";
import { showReport } from "./report.js";

const { account, made, whole_run, overview, report, verified } = JSON.parse(byId("snapshot-data").textContent);

document.title = `${account} · attest snapshot`;
showOverview({ account, wholeRun: whole_run, isSaved: true }, overview);
showReport(report);
showProof({ as_of: overview.as_of, result: verified });
showSeal(verified.ok ? "verified" : "failed");
showNotices([], overview.warnings);

const endsEarlier = Date.parse(report.to) < Date.parse(overview.as_of);
fill("snapshot", el("strong", `Snapshot made ${fullTime(made)} UTC.`), " It does not update.",
  !whole_run && ` The report covers ${fullTime(report.from)} to ${fullTime(report.to)}.`,
  !whole_run && endsEarlier && ` Positions, open orders, trades and the kill switch are as of ${fullTime(overview.as_of)}.`);
byId("snapshot").hidden = false;
byId("proof").append(el("p.muted", "A file can be edited. To check for yourself, ask for the journal: ", el("code", "attest export --format journal")));
for (const control of document.querySelectorAll("[data-served-only]")) control.remove();
