// Offers the periods that the report can cover.

import { fill, link } from "./dom.js";

export function showPeriods({ account, last }, { run }) {
  const earlier = run > 1 ? [["earlier", run === 2 ? "Run 1" : `Runs 1–${run - 1}`], ["all", "All runs"]] : [];
  const periods = [["", "This run"], ...earlier, ["30d", "30 days"], ["7d", "7 days"], ["1d", "24 hours"]];
  fill("periods", periods.map(([value, text]) => link({ account, last: value }, text, value === last)));
}
