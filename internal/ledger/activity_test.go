package ledger

import (
	"maps"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/money"
)

func TestActivityCountsAPeriodAndListsItsLatest(t *testing.T) {
	s := newStore(t)
	l, start := s.funded(), s.now
	for minute := range int64(30) {
		must(t, l.Remember(t.Context(), testAccount, func(tx *Tx) error {
			must(t, tx.NoteRefused("chat", oneSOL(""), []account.Code{account.NoQuote, account.KillSwitch}[minute%2]))
			must(t, tx.NoteChecked(claims.Report{Checked: 1}))
			return tx.NoteChecked(claims.Report{Checked: 3, Wrong: []claims.Mistake{{Field: claims.Cash, Claimed: money.Int(minute)}, {Field: claims.Equity}}})
		}))
		s.now = s.now.Add(time.Minute)
	}

	from, to, last := start.Add(2*time.Minute), start.Add(27*time.Minute), start.Add(26*time.Minute)
	must(t, l.View(t.Context(), testAccount, func(tx *Tx) error {
		refusals, err := tx.Refusals(from, to, 0)
		must(t, err)
		if refusals.Total != 25 || !maps.Equal(refusals.ByCode, map[account.Code]int64{account.NoQuote: 13, account.KillSwitch: 12}) ||
			len(refusals.Latest) != latestActivity || refusals.Latest[0] != (Refused{last, "SOLUSDT", account.Buy, account.NoQuote}) {
			t.Errorf("refusals: %+v", refusals)
		}
		if later, err := tx.Refusals(from, to, tx.State.Seq+1); later.Total != 0 || err != nil {
			t.Errorf("refusals after the next entry: %+v (%v)", later, err)
		}

		tally, err := tx.ClaimTally(from, to)
		must(t, err)
		if tally.Replies != 50 || tally.Checked != 100 || tally.Wrong != 50 || len(tally.Latest) != latestActivity ||
			!tally.Latest[0].Time.Equal(last) || !tally.Latest[0].Claimed.Equal(money.Int(26)) {
			t.Errorf("tally: %+v", tally)
		}
		return nil
	}))
}
