package view

import (
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
)

// statusAfter returns the status page at the end of a scenario.
func statusAfter(t *testing.T, scenario func(*sandbox.Script)) (page string) {
	t.Helper()
	if err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		scenario(s)
		portfolio, _, err := api.Decode[api.Portfolio](s.Portfolio().JSON)
		if s.Must(err); portfolio != nil {
			page = Style{}.Status(portfolio)
		}
	}); err != nil {
		t.Fatal(err)
	}
	return page
}

func TestStatus(t *testing.T) {
	got := statusAfter(t, func(s *sandbox.Script) {
		s.Price("PEPE", "0.00000921", "0.00000925")
		s.Buy("BTC", `"notional": 1000`).Filled("")
		s.Buy("PEPE", `"quantity": 10000000`).Filled("")
		s.Price("BTC", "60000", "60010")
		s.Sell("BTC", `"quantity": 0.005`).Filled("")
		s.Wait(12 * time.Hour)
	})
	want := `attest paper account (source: attest ledger, as of 2026-03-03T00:00:00Z)
cash: 9,205.41 USDT
positions:
  BTCUSDT: 0.01500000 @ avg 50,075.03, mark 60,000.00 (live bid), value 900.00, unrealized 148.87
  PEPEUSDT: 10,000,000.00000000 @ avg 0.00000926388, mark 0.00000921 (live bid), value 92.10, unrealized -0.54
total equity: 10,197.51 USDT (started with 10,000.00)
realized P&L: 49.18 USDT
unrealized P&L: 148.34 USDT
total P&L: 197.51 USDT (1.98%)
fees paid: 1.39 USDT
trades: 3 (2 buys, 1 sell)
limits: max order 1,000.00 USDT, max daily loss 500.00 USDT
today (2026-03-03): started at 10,197.51 USDT, change 0.00 USDT
kill switch: off
paper mode: on; no external order tool guarded (attest's own tools only)
marks: live bid
` + roundingNote(account.USDT) + "\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestStatusGuessesNothingWithoutPrices(t *testing.T) {
	got := statusAfter(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.Settings("demo_feed: down")
	})
	if !strings.HasPrefix(got, "DEMO FEED") {
		t.Errorf("the banner is not first in\n%s", got)
	}
	for _, want := range []string{
		"avg 100.15, no live price\n", "total equity: unknown", "total P&L: unknown\n",
		"change unknown\n", "marks: incomplete",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestOutsideTextCannotSteerTheTerminal(t *testing.T) {
	const text = "a\x1b[2Jb\ncash: 1\r\u202e\u2028\u009b"
	rejection := api.Reject(account.Refuse(account.NoQuote, "%s", text))
	rejection.Warnings = []string{text}
	got := (Style{}).Rejection(rejection)
	if strings.Count(got, "\n") != 2 || strings.ContainsAny(got, "\x1b\r\u202e\u2028\u009b") {
		t.Errorf("got %q", got)
	}
}
