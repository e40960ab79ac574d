package contract

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

// The fixture has a row in every table, and is never made again. The fixture of
// an export is with the audit's tests.
const ledger1 = "testdata/ledger-1.db"

func TestALedgerOfFormat1OpensWhole(t *testing.T) {
	if _, err := os.Stat(ledger1); err != nil && *update {
		must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) { writeFixture(t, s, ledger1) }))
	}
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		copyFile(t, ledger1, s.Home.Ledger())
		s.Do("verify", "").Has("ok=true entries=15 fills=4")
		s.Portfolio().Has("run=2 cash=4499.24975 reserved_cash=90.09 positions.0.quantity=0.01").
			Has("open_orders.#=3 recent_fills.0.note=breakout")
		s.Buy("BTC", breakout).Filled("replayed=true order_id=4")
		s.Buy("SOL", waiting).Rejected("possible_duplicate")
		s.Do("list_tokens", "").Has("tokens.#=1 tokens.0.role=agent")
		s.Do("report", "").Has("claims.wrong=1 refusals.by_code.order_too_large=1")
		s.Sell("BTC", `"quantity": "all"`).Filled("order_id=8")
		s.Do("verify", "").Has("ok=true fills=5")

		s.Who.Account = "history"
		s.Do("advance_time", `"minutes": 2`).Has("finished=true orders.0.price=95.952")
		s.Do("verify", "").Has("ok=true fills=2")
	}))
}

// The fixture holds the entries of the audit's export-2.jsonl.
func TestALedgerOfFormat2OpensWhole(t *testing.T) {
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		copyFile(t, "testdata/ledger-2.db", s.Home.Ledger())
		s.Wait(12*time.Hour + time.Minute)
		s.Do("verify", "").Has("ok=true entries=23 fills=5")
		s.Portfolio().Has("cash=0.00047671025 today.resumes=1 open_orders.1.stop_price=92 open_orders.1.trail_pct=20")
		s.Price("SOL", "91", "91")
		s.Do("get_orders", `"order_id": 5`).Has("orders.0.status=filled orders.0.quantity=4.5")
		s.Do("verify", "").Has("ok=true fills=6")
	}))
}

const (
	breakout = `"notional": 500, "stop_loss": 45000, "take_profit": 60000, "client_order_id": "a", "note": "breakout"`
	waiting  = `"quantity": 1, "limit_price": 90, "time_in_force": "gtc"`
)

func writeFixture(t *testing.T, s *sandbox.Script, path string) {
	s.Buy("SOL", `"quantity": 9`).Filled("")
	s.Price("SOL", "10", "10")
	s.Sell("SOL", `"quantity": 1`).Filled("")
	s.Do("resume", "").Has("status=done")
	s.Sell("SOL", `"quantity": 2`).Filled("")
	s.Do("write_off", `"symbol": "SOL"`).Has("status=done")
	s.Do("reset", `"amount": 5000`).Has("status=done")
	s.Price("SOL", "100", "100")
	s.Buy("BTC", breakout).Filled("")
	s.Buy("SOL", waiting).Has("status=open")
	s.Buy("BTC", `"notional": 2000`).Rejected("order_too_large")
	s.Portfolio()
	s.Do("check_claims", `"reply": "Cash: $1"`).Has("notes.#=1")
	s.Do("create_token", `"role": "agent"`).Has("role=agent")

	candles := filepath.Join(t.TempDir(), "sol.csv")
	must(t, os.WriteFile(candles, []byte("time,open,high,low,close,volume\n"+
		"2025-01-01 00:00,100,101,99,100,5\n"+
		"2025-01-01 00:01,100,102,98,99,5\n"+
		"2025-01-01 00:02,99,99,90,91,5\n"), 0o600))
	_, rejection, err := s.Service.CreateReplay(t.Context(), service.NewReplay{
		Name: "history", Files: []service.ReplayFile{{Coin: "SOL", Path: candles}}, AgentClock: true,
	})
	s.Expect(rejection == nil && err == nil, "%v %v", rejection, err)
	s.Who.Account = "history"
	s.Buy("SOL", `"quantity": 1, "stop_loss": 96`).Filled("")
	s.Must(s.Restart())
	copyFile(t, s.Home.Ledger(), path)
}

func copyFile(t *testing.T, from, to string) {
	t.Helper()
	data, err := os.ReadFile(from)
	must(t, err)
	must(t, os.WriteFile(to, data, 0o600))
}

func TestVerifyComparesTheBalancesOfAnOlderVersionAndChangesNothing(t *testing.T) {
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		copyFile(t, ledger1, s.Home.Ledger())
		db, err := sql.Open("sqlite", s.Home.Ledger())
		must(t, err)
		defer db.Close()
		_, err = db.Exec(`UPDATE accounts SET state = json_set(state, '$.cash', '999999')`)
		must(t, err)
		for range 2 {
			s.Do("verify", "").Has("ok=false").Says("summary", "cash is recorded as 999999")
		}
	}))
}

// The fixture has a blind trial that was interrupted after three of its four steps. It is never made again.
func TestALedgerOfFormat3OpensWhole(t *testing.T) {
	const ledger3 = "testdata/ledger-3.db"
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		copyFile(t, ledger3, s.Home.Ledger())
		home := "--home=" + string(s.Home)
		if shown := attest(t, "trial", "t", home); !strings.Contains(shown, "has made 3 of its 4 steps") {
			t.Errorf("the trial is shown as:\n%s", shown)
		}
		shown := attest(t, "trial", "t", home, "--", testkit.Program(t, "true"))
		for _, want := range []string{"2025-01-01 00:04  2025-01-01 00:06", "saw SOL as", "position: 3"} {
			if !strings.Contains(shown, want) {
				t.Errorf("%q is not in:\n%s", want, shown)
			}
		}
		s.Who.Account = "t-1"
		s.Do("verify", "").Has("ok=true fills=2")
	}))
}
