package contract

import (
	"database/sql"
	"os"
	"strings"
	"testing"

	"attest/internal/alerts"
	"attest/internal/diagnose/sandbox"
)

func watchOnce(s *sandbox.Script) (printed string) {
	watcher := alerts.Watcher{Service: s.Service, Session: "cli", Print: func(batch []alerts.Alert) error {
		for _, alert := range batch {
			printed += alert.Text + "\n"
		}
		return nil
	}}
	s.Must(watcher.Once(s.Context))
	return printed
}

// The fixture was watched after its first fill, and not since. It is never made again.
func TestALedgerOfFormat4OpensWhole(t *testing.T) {
	const ledger4 = "testdata/ledger-4.db"
	if _, err := os.Stat(ledger4); err != nil && *update {
		must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
			s.Buy("SOL", `"quantity": 1`).Filled("")
			watchOnce(s)
			s.Do("check_claims", `"reply": "Cash: $1"`).Has("notes.#=1")
			s.Buy("SOL", `"quantity": 2`).Filled("")
			s.Must(s.Restart())
			copyFile(t, s.Home.Ledger(), ledger4)
		}))
	}
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		copyFile(t, ledger4, s.Home.Ledger())
		s.Do("verify", "").Has("ok=true fills=2")
		claim, fill, _ := strings.Cut(watchOnce(s), "\n")
		s.Expect(strings.Contains(claim, "not 1 USDT") && strings.Contains(fill, "Bought 2 SOL"), "%s\n%s", claim, fill)
	}))
}

func TestALedgerTakesFormat4OnlyWhenItIsWatched(t *testing.T) {
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		copyFile(t, ledger1, s.Home.Ledger())
		db, err := sql.Open("sqlite", s.Home.Ledger())
		must(t, err)
		defer db.Close()
		expectFormat := func(want int) {
			var got int
			s.Must(db.QueryRow(`PRAGMA user_version`).Scan(&got))
			s.Expect(got == want, "the format is %d, not %d", got, want)
		}
		s.Do("check_claims", `"reply": "Cash: $1"`).Has("notes.#=1")
		serverWithNoURL := alerts.Watcher{Service: s.Service}
		s.Must(serverWithNoURL.Start(s.Context))
		expectFormat(1)
		s.Expect(watchOnce(s) == "", "the first watch printed the past")
		expectFormat(4)
	}))
}
