package ledger

import (
	"encoding/json"
	"errors"
	"testing"

	"attest/internal/account"
	"attest/internal/money"
)

func TestALedgerTakesFormat2WithItsFirstSuchEntry(t *testing.T) {
	s := newStore(t)
	l, other := s.funded(), s.open()
	expect := func(want int) {
		t.Helper()
		must(t, l.read(t.Context(), func(c conn) error {
			got, err := knownFormat(l.engine, c)
			if got != want {
				t.Errorf("the format is %d, not %d", got, want)
			}
			return err
		}))
	}
	peak := func(then error) func(*Tx) error {
		return func(tx *Tx) error {
			_, err := tx.Append(account.Peaked{Equity: tx.State.Peak.Add(money.Int(1))})
			return errors.Join(err, then)
		}
	}

	must(t, l.Update(t.Context(), testAccount, buying("a")))
	if l.Update(t.Context(), testAccount, peak(errors.New("undone"))) == nil {
		t.Fatal("the failing write passed")
	}
	expect(1)
	for _, process := range []*Ledger{l, other, s.open()} {
		must(t, process.Update(t.Context(), testAccount, peak(nil)))
		expect(2)
	}

	// This is how a running process of the first release reads the balances.
	var lenient struct {
		Run int `json:"run"`
	}
	if json.Unmarshal([]byte(storedAccount(t, l).state), &lenient) == nil {
		t.Error("the first release would trade on these balances")
	}
}
