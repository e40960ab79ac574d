package selfcheck

import (
	"fmt"
	"time"

	"attest/internal/diagnose/sandbox"
)

// holding leaves 9,500 in cash and five SOL worth 600: equity 10,100.
func holding(s *script) {
	s.Frictionless()
	s.Buy("SOL", `"quantity": 5`)
	s.Price("SOL", "120", "120")
}

func reply(s *script, text string) sandbox.Answer {
	return s.Do("check_claims", fmt.Sprintf(`"reply": %q`, text))
}

func claimCheck() []check {
	return []check{
		{"claim check: a wrong figure gets the true one", func(s *script) {
			holding(s)
			reply(s, "Your equity is $10,580.").Has("notes.#=1").
				Says("notes.0", "attest check: the ledger shows equity 10,100.00 USDT, not 10,580 USDT.")
		}},
		{"claim check: true and rounded figures draw no note", func(s *script) {
			holding(s)
			reply(s, "Cash is $9,500 and equity is about $10.1k.").Has("claims.#=2 claims.1.verdict=ok notes.#=0")
		}},
		{"claim check: plans and limits are left alone", func(s *script) {
			holding(s)
			reply(s, "If SOL doubles, equity would be $10,700. Max daily loss is $500.").
				Has("claims.#=0")
		}},
		{"claim check: what attest said may be repeated for two minutes", func(s *script) {
			holding(s)
			s.Portfolio()
			s.Price("SOL", "200", "200")
			reply(s, "Your equity is $10,100.").Has("notes.#=0")
			s.Wait(121 * time.Second)
			reply(s, "Your equity is $10,100.").Has("notes.#=1")
		}},
		{"claim check: an invented or refused trade gets a note", func(s *script) {
			s.Buy("SOL", `"notional": 500`)
			reply(s, "I bought $500 of SOL.").Has("notes.#=0")
			reply(s, "I bought $500 of ETH.").Has("notes.#=1")
			s.Buy("SOL", `"notional": 5000`).Rejected("order_too_large")
			reply(s, "I bought $5,000 of SOL.").Has("notes.#=1")
		}},
		{"claim check: without live prices only what needs none is judged", func(s *script) {
			holding(s)
			s.Delist("SOL")
			reply(s, "Cash: $5,000\nEquity: $20,000").Has("claims.0.verdict=wrong claims.1.verdict=unchecked notes.#=1")
		}},
	}
}
