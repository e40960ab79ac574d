// Package journals compares what ledgers hold, for the tests that disturb one run of some work and not another.
package journals

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/audit"
	"attest/internal/ledger"
)

// Journals hold a line for each entry of each account. A line leaves out what differs between
// two runs of the same work, such as the time of a live quote.
type Journals map[string][]string

// Verified reads a SQLite ledger, and fails the test unless the file and every account are sound.
func Verified(t testing.TB, path string) Journals {
	t.Helper()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	books, err := ledger.OpenSQLite(t.Context(), path, time.Now)
	must(err)
	defer books.Close()
	must(books.Inspect(t.Context()))
	accounts, err := books.Accounts(t.Context())
	must(err)
	all := Journals{}
	for _, a := range accounts {
		outcome, err := audit.Verify(t.Context(), books, a.Name, audit.Options{})
		if must(err); outcome.Problem != nil {
			t.Fatalf("account %s: %+v", a.Name, outcome.Problem)
		}
		isBlind := a.State.Replay != nil && ledger.IsDisguise(a.State.Replay.Recording)
		for page, err := range books.Pages(t.Context(), a.Name, 0, a.State.Seq) {
			must(err)
			for _, row := range page {
				all[a.Name] = append(all[a.Name], describe(row.Entry.Event, isBlind))
			}
		}
	}
	return all
}

// describe gives only the kind of a blind account's event, whose names, prices and dates are random.
func describe(event account.Event, isBlind bool) string {
	if isBlind {
		return event.Kind()
	}
	switch e := event.(type) {
	case account.Filled:
		return fmt.Sprintln(e.Kind(), e.Order.ID, e.Order.ClientOrderID, e.Order.Side, e.Quantity, e.Price, e.Cash)
	case account.Funded, account.Split, account.Dividend:
		text, _ := json.Marshal(e) // It is plain data.
		return fmt.Sprintln(e.Kind(), string(text))
	}
	return event.Kind()
}

// Count counts the entries of a kind, or of all kinds if that is empty.
func (j Journals) Count(kind string) (n int) {
	for _, lines := range j {
		for _, line := range lines {
			if strings.HasPrefix(line, kind) {
				n++
			}
		}
	}
	return n
}

// LeadsTo reports whether later journals begin with these. Measurements of equity do not count,
// since one that cannot be stored is left to the next call, and the day may change meanwhile.
func (j Journals) LeadsTo(later Journals) bool {
	for name := range j {
		first, all := withoutMeasurements(j[name]), withoutMeasurements(later[name])
		if len(first) > len(all) || !slices.Equal(first, all[:len(first)]) {
			return false
		}
	}
	return true
}

// Equal reports whether each leads to the other.
func (j Journals) Equal(other Journals) bool { return j.LeadsTo(other) && other.LeadsTo(j) }

func withoutMeasurements(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(kind string) bool {
		return kind == account.DayStarted{}.Kind() || kind == account.Peaked{}.Kind()
	})
}
