package ledger

import (
	"errors"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// noting leaves a row of a session in two of the tables that are swept.
func noting(session string) func(*Tx) error {
	return func(tx *Tx) error {
		args := []any{tx.Name, session, tx.Now.UnixMilli()}
		return errors.Join(
			tx.Exec(`INSERT INTO accepted VALUES ($1, $2, 'buy 1 SOL', 'SOLUSDT', 'buy', 7, 1, 1, $3)`, args...),
			tx.Exec(`INSERT INTO refused VALUES ($1, $2, 'SOLUSDT', 'buy', 'no_quote', 1, $3)`, args...))
	}
}

func TestSessionsAreForgottenAfter90Days(t *testing.T) {
	const day = 24 * time.Hour
	s := newStore(t)
	l := s.funded()
	must(t, l.Update(t.Context(), testAccount, buying("kept")))
	entries := countRows(t, l, "journal")
	for _, step := range []struct {
		wait    time.Duration
		session string
		want    int
	}{{0, "first", 1}, {89 * day, "second", 2}, {2 * day, "third", 2}, {91 * day, "fourth", 1}} {
		s.now = s.now.Add(step.wait)
		must(t, l.Remember(t.Context(), testAccount, noting(step.session)))
		for _, table := range []string{"accepted", "refused"} {
			if got := countRows(t, l, table); got != step.want {
				t.Errorf("after the %s session, %s has %d rows, not %d", step.session, table, got, step.want)
			}
		}
	}
	if countRows(t, l, "journal") != entries || countRows(t, l, "orders") != 1 {
		t.Error("the books were forgotten too")
	}
}

func TestAReplaysRefusalsOutlastItsOwnClock(t *testing.T) {
	s := newStore(t)
	l, start := s.open(), time.Date(2021, time.January, 1, 0, 0, 0, 0, time.UTC)
	replay := account.Replay{Recording: recordMinutes(t, l, 0), IntervalSeconds: 60}
	must(t, l.CreateReplay(t.Context(), testAccount, money.Int(1000), replay, start))
	must(t, l.Update(t.Context(), testAccount, noting("s")))
	for _, c := range []struct {
		idle time.Duration
		left int
	}{{2 * 24 * time.Hour, 1}, {sessionMemory, 0}} {
		s.now = s.now.Add(c.idle)
		must(t, l.Update(t.Context(), testAccount, func(tx *Tx) error {
			tx.SetClock(tx.Now.AddDate(1, 0, 0))
			return nil
		}))
		if left := countRows(t, l, "refused"); left != c.left {
			t.Errorf("after %s alone, %d refusals are left", c.idle, left)
		}
	}
}
