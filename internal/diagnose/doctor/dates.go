package doctor

import (
	"context"
	"fmt"
	"time"

	"attest/internal/ledger"
)

// clockSlack allows for a clock that was set back a little.
const clockSlack = time.Minute

// examineDates finds accounts that were written while a clock ran ahead. Neither the journal's
// time nor the kill switch's day ever goes back, so they stay ahead once the clock is mended.
func examineDates(
	ctx context.Context, books *ledger.Ledger, accounts []ledger.Snapshot, chosen string,
) (findings []Finding) {
	for _, listed := range accounts {
		// This is the account's own clock: a replay's, or else the database's.
		a, now, err := books.AsStored(ctx, listed.Name)
		if err != nil {
			return append(findings, Finding{"ledger", Problem, err.Error(), ""})
		}
		latest := now.Add(clockSlack)
		ahead := func(what, when string) string {
			return fmt.Sprintf("account %s is dated in the future: %s is %s, and the clock says %s",
				a.Name, what, when, now.Format(time.RFC3339))
		}
		if day := a.State.Day.Date; day > latest.Format(time.DateOnly) {
			findings = append(findings, Finding{
				"ledger", Problem, ahead("its kill switch's day", day),
				"Until then no new day starts, so a trip does not lift by itself. Correct the clock if it is wrong. " +
					"If it is right, start a new run with `attest reset --account " + a.Name + "`.",
			})
		}
		if a.HeadTime.After(latest) {
			// No command undoes this, so an account that its owner has given up must not fail the others.
			level := Warning
			if a.Name == chosen {
				level = Problem
			}
			findings = append(findings, Finding{
				"ledger", level, ahead("its last entry", a.HeadTime.Format(time.RFC3339)),
				"Until then new entries get that time, and open orders can miss candles. Correct the clock if " +
					"it is wrong. If it is right, restore a backup, or go on with `attest accounts create`.",
			})
		}
	}
	return findings
}
