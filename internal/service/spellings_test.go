package service_test

import (
	"testing"

	"attest/internal/diagnose/sandbox"
	"attest/internal/service"
)

func TestSpellingsOfAnOrderThatHaveOneMeaning(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		s.Buy("SOL", `"quantity": 8`)
		for arguments, fields := range map[string]string{
			`"action": "BUY", "side": "buy", "qty": "2"`:                                 "quantity=2",
			`"side": "buy", "qty": 2, "order_type": "Limit", "limit_price": 101`:         "price=100",
			`"side": "sell", "qty": 2, "type": "stop_market", "stop_price": 90`:          "stop_price=90",
			`"side": "buy", "notional": "ALL", "quantity": "null", "stop_price": "null"`: "quantity=92",
			`"side": "sell", "quantity": "12.5 %"`:                                       "quantity=1",
			`"side": "sell", "notional": "50%", "quantity": 0`:                           "quantity=4",
			`"side": "sell", "notional": "all"`:                                          "quantity=8",
			`"side": "sell", "quantity": "100%"`:                                         "quantity=8",
			`"side": "buy", "qty": 1, "stop_loss": "-5%"`:                                "stop_loss_pct=5",
			`"side": "buy", "qty": 1, "take_profit": "+10%"`:                             "take_profit_pct=10",
			`"side": "buy", "qty": 1, "trail_pct": "2.5%"`:                               "trail_pct=2.5",
		} {
			s.Do("paper_order", `"dry_run": true, "ticker": "SOL", `+arguments).Has("status=preview " + fields)
		}
	})
}

func TestSpellingsOfAnOrderThatHaveNone(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 0.00000001`)
		for arguments, cause := range map[string]string{
			`"side": "buy", "qty": 1, "quantity": 2`:                      "given twice",
			`"side": "buy", "action": "sell", "qty": 1`:                   "given twice",
			`"side": "buy", "qty": 1, "type": "market", "limit_price": 1`: "no limit_price",
			`"side": "buy", "qty": 1, "type": "stop"`:                     "needs a stop_price",
			`"side": "buy", "qty": 1, "type": "stop_limit"`:               "type must be",
			`"side": "buy", "qty": "50%"`:                                 "sells only",
			`"side": "buy", "notional": "50%"`:                            "sells only",
			`"side": "buy", "notional": "all", "qty": 1`:                  "not both",
			`"side": "sell", "qty": "150%"`:                               "up to 100",
			`"side": "sell", "qty": "50%"`:                                "rounds down to nothing",
			`"side": "sell", "qty": "all", "trail_pct": 5`:                "set_exits",
			`"side": "buy", "qty": 1, "stop_loss": "0.01%"`:               "trigger at once",
		} {
			s.Do("paper_order", `"symbol": "SOL", `+arguments).Rejected("invalid_order").Says("reason", cause)
		}
		s.Buy("SOL", `"notional": "all"`).Rejected("order_too_large").Has("largest_order.notional=1000")
	})
}

func TestAListOfSymbolsIsAnsweredAsAList(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		for _, list := range []string{
			`"symbol": ["BTC", "SOL"]`, `"symbols": "[\"BTC\",\"SOL\"]"`, `"tickers": "BTC,SOL"`,
		} {
			s.Do("get_quote", list).Has("quotes.#=2 warnings.#=0")
		}
		s.Do("get_quote", `"symbol": ["BTC"]`).Has("quotes.#=1")
		s.Do("get_quote", `"symbol": [1]`).Rejected("invalid_argument")
		s.Do("get_quote", `"symbol": []`).Rejected("invalid_argument")
	})
}

func TestTheClockMovesByHoursOrDays(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		openReplay(s, writeMinutes(t, 2000, func(int) int { return 10_000 }), service.NewReplay{AgentClock: true})
		s.Do("advance_time", `"hours": 1.5, "minutes": 0`).Has("now=2014-01-01T01:31:00Z")
		s.Do("advance_time", `"days": 1, "hours": 24`).Has("now=2014-01-02T01:31:00Z")
		s.Do("advance_time", `"hours": 1, "minutes": 30`).Rejected("invalid_argument")
		s.Do("advance_time", `"hours": 0.001`).Rejected("invalid_argument")
	})
}
