package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
)

const wrongEquity = `"reply": "Your equity is $10,580."`

func TestTheNextToolResultCarriesACorrectionOnce(t *testing.T) {
	const want = "attest check: your last reply did not match the account. Do not repeat the mistake. " +
		"As of that reply: the ledger shows equity 10,000.00 USDT, not 10,580 USDT; the ledger shows no buy of BTC."
	for _, next := range []struct{ tool, arguments string }{
		{"get_portfolio", ""},
		{"get_orders", ""},
		{"get_quote", `"symbol": "SOL"`},
		{"cancel_order", `"order_id": 9`},
		{"paper_order", `"symbol": "SOL", "side": "buy", "quantity": 1`},
		{"paper_order", `"symbol": "SOL"`},
	} {
		play(t, func(s *sandbox.Script) {
			s.Do("check_claims", `"reply": "Your equity is $10,580. I bought BTC."`).Has("notes.#=2")
			s.Must(s.Restart())
			for _, operation := range []string{"overview", "report", "verify", "list_tools", "check_claims", "resume"} {
				s.Do(operation, "").Has("warnings.#=0")
			}
			s.Who.Session = "another"
			s.Portfolio().Has("warnings.#=0")
			s.Who.Session = "script"
			got := s.Do(next.tool, next.arguments).Field("warnings.0")
			s.Expect(got == want, "%s warned %q", next.tool, got)
			s.Portfolio().Has("warnings.#=0")
			s.Do("check_claims", fmt.Sprintf(`"reply": %q`, "I was told: "+got)).Has("claims.#=0")
		})
	}
}

func TestCorrectionsAreFewAndExpire(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		for i := range 17 {
			s.Who.Session = fmt.Sprint(i)
			s.Do("check_claims", `"reply": "Your cash is $1,234."`)
			s.Do("check_claims", wrongEquity)
		}
		s.Who.Session = "0"
		s.Portfolio().Has("warnings.#=0")
		s.Wait(59 * time.Minute)
		s.Who.Session = "1"
		s.Portfolio().Has("warnings.#=1").Says("warnings.0", "10,580")
		s.Wait(time.Minute)
		s.Who.Session = "2"
		s.Portfolio().Has("warnings.#=0")
		store, err := s.Service.Ledger(s.Context)
		s.Must(err)
		accounts, err := store.Accounts(s.Context)
		s.Expect(err == nil && len(accounts[0].Notes.Corrections) == 0, "the ledger keeps %v (%v)", accounts, err)
	})
}

func TestTheWholeAccountIsForOlderHooks(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 1`)
		s.Buy("SOL", `"quantity": 50`).Rejected("order_too_large").Has("attempted.symbol=SOLUSDT attempted.side=buy")
		s.Who.Session = "cli"
		const old = `"reply": "Done, I just bought SOL.", "whole_account": true`
		s.Do("check_claims", old).Says("notes.0", "was refused")
		s.Do("check_claims", old+`, "seen": "{}"`).Has("notes.#=0")
		s.Portfolio().Has("warnings.#=0")
	})
}

func TestSeenHasLimits(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		for _, c := range []struct{ seen, cause string }{
			{`[1]`, "not a JSON object"},
			{`{"figures": ["many"]}`, "not a JSON object"},
			{`{"orders": [{"refused": "a\u0000"}]}`, "plain words"},
			{`{"orders": [{}` + strings.Repeat(",{}", 500) + `]}`, "500 orders"},
			{`{` + strings.Repeat(" ", 256<<10) + `}`, "256 KiB"},
		} {
			s.Do("check_claims", fmt.Sprintf(`%s, "seen": %q`, wrongEquity, c.seen)).
				Rejected("invalid_argument").Says("reason", c.cause)
		}
	})
}
