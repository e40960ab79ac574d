package service_test

import (
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/service"
)

const fiveAt90 = `"quantity": 5, "limit_price": 90, "time_in_force": "gtc"`

func TestAnAmendedOrderIsStillFoundByItsFirstRequest(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		const request = `"notional": 450, "limit_price": 90, "time_in_force": "gtc", "client_order_id": "a"`
		s.Buy("SOL", request)
		s.Settings("fee_bps: 50", "max_orders_per_day: 1")
		s.Do("amend_order", `"client_order_id": "a", "limit_price": 80`).Has("quantity=5 reserved_cash=400.4")
		s.Do("amend_order", `"order_id": 1, "limit_price": 80`).Has("replayed=true").Says("summary", "Nothing changed")
		s.Buy("SOL", request).Has("replayed=true status=open limit_price=80")
		s.Do("verify", "").Has("ok=true entries=4")
	})
}

func TestAnAmendmentCanSpendItsOwnReservation(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Frictionless("starting_balance: 500", "max_position_notional: 500")
		s.Buy("SOL", fiveAt90)
		s.Do("amend_order", `"order_id": 1, "limit_price": 99`).Has("reserved_cash=495")
		s.Do("amend_order", `"order_id": 1, "qty": 6`).Rejected("position_too_large").
			Has("largest_order.quantity=5.05050505 original.quantity=5").Says("summary", "Order 1 is as it was")
	})
}

func TestALimitAmendedThroughTheMarketFillsLikeANewOne(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", fiveAt90+`, "stop_loss": "10%"`)
		s.Wait(time.Second)
		s.Do("amend_order", `"order_id": 1, "limit_price": 110`).
			Filled("order_id=1 price=100.05 exits.0.stop_price=90.045 warnings.#=0")
		s.Do("amend_order", `"order_id": 1, "limit_price": 90`).Rejected("order_not_open")
		s.Do("verify", "").Has("ok=true")
		s.Do("report", "").Has("slippage=0.25")
	})
}

func TestAmendmentsThatAreRefused(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 2, "trail_pct": 10, "take_profit": 120`)
		s.Buy("SOL", fiveAt90)
		before := s.Portfolio().Field("open_orders")
		for arguments, cause := range map[string]string{
			`"stop_price": 95`:                                 "order_id is required",
			`"order_id": 2`:                                    "Say what to change",
			`"order_id": 2, "quantity": 0`:                     "above zero",
			`"order_id": 2, "limit_price": 95`:                 "is a stop",
			`"order_id": 2, "stop_price": 100`:                 "trigger at once",
			`"order_id": 2, "stop_price": 89`:                  "trailing stop",
			`"order_id": 2, "stop_price": 95, "symbol": "BTC"`: "is not for BTC",
			`"order_id": 2, "quantity": 3`:                     "the account holds 2",
			`"order_id": 3, "stop_price": 95`:                  "is a limit order",
			`"order_id": 3, "limit_price": 99`:                 "fill at once",
			`"order_id": 4, "quantity": "all"`:                 "number of coins",
			`"order_id": 4, "quantity": 1, "side": "sell"`:     "cannot become a sell",
			`"order_id": 4, "leverage": 2`:                     "has no argument",
			`"order_id": 9, "quantity": 1`:                     "no order",
		} {
			s.Do("amend_order", arguments).Has("status=rejected").Says("reason", cause)
		}
		s.Expect(s.Portfolio().Field("open_orders") == before, "a refusal changed an order")
	})
}

func TestAStopThatTheMarketHasReachedIsNotMovedAway(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 2, "stop_loss": 95`)
		s.Buy("BTC", `"notional": 100, "stop_loss": 49000`)
		s.Price("SOL", "94", "94")
		s.Do("amend_order", `"order_id": 2, "stop_price": 80`).Rejected("order_not_open").Has("original.status=filled")
		s.Price("BTC", "48000", "48000")
		s.Do("set_exits", `"symbol": "BTC", "stop_loss": 40000`).Rejected("insufficient_position").
			Says("warnings.0", "Open order 4")
	})
}

func TestAnExitThatWasCutCanStillBeMoved(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 10, "stop_loss": 90`)
		s.Sell("SOL", `"quantity": 6`)
		s.Do("get_orders", `"status": "open"`).Has("orders.0.quantity=4").Says("orders.0.request", "sell 4 SOL")
		s.Do("amend_order", `"order_id": 2, "stop_price": 95`).Has("status=open quantity=4")
		s.Buy("SOL", `"quantity": 6`)
		s.Portfolio().Has("open_orders.0.quantity=10")
		s.Do("verify", "").Has("ok=true")
	})
}

func TestRefusedExitsLeaveTheOldOnes(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("fill_model: book")
		s.Exchanges["okx"].SetRules("SOL", account.PairRules{Tick: money.Int(1)})
		s.Buy("SOL", `"quantity": 2, "stop_loss": "7.5%"`).Filled("exits.0.stop_price=92")
		for arguments, cause := range map[string]string{
			`"stop_loss": null`:    "Give stop_loss",
			`"stop_loss": 100`:     "trigger at once",
			`"stop_loss": 95.5`:    "tick",
			`"stop_loss": "+5%"`:   "below the price",
			`"take_profit": 99`:    "fill at once",
			`"take_profit": "-5%"`: "percentage above 0",
			`"trail_pct": 100`:     "below 100%",
		} {
			s.Do("set_exits", `"symbol": "SOL", `+arguments).Rejected("invalid_order").Says("reason", cause)
		}
		s.Portfolio().Has("open_orders.#=1 open_orders.0.order_id=2")
	})
}

func TestCancellingSeveralTakesAnExplicitAll(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", fiveAt90)
		for arguments, cause := range map[string]string{
			`"symbol": "SOL"`:                "add all: true",
			`"all": false`:                   "order_id is required",
			`"all": true, "order_id": 1`:     "not both",
			`"symbol": "BTC", "order_id": 1`: "is not for BTC",
			`"all": true, "symbol": "a b c"`: "not a ticker",
		} {
			s.Do("cancel_order", arguments).Has("status=rejected").Says("reason", cause)
		}
		s.Do("cancel_order", `"all": true, "symbol": "BTC"`).Has("status=unchanged orders.#=0")
		s.Do("cancel_order", `"all": true`).Has("status=cancelled orders.0.order_id=1")
		s.Do("check_claims", `"reply": "I closed all open SOL orders. I closed the SOL stop-loss."`).Has("notes.#=0")
		s.Buy("BTC", `"notional": 5, "stop_loss": 1`)
		s.Do("get_orders", `"status": "closed", "symbols": ["SOL", "BTC"], "limit": 0`).Has("orders.#=2")
	})
}

func TestAGroupThatIsAlsoAnOrdersIDCancelsOnlyWhatBothMean(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		for _, group := range []string{"1", "1", "4"} {
			s.Buy("SOL", fiveAt90+`, "order_group": `+group).Has("status=open")
		}
		s.Buy("SOL", `"quantity": 1`).Filled("order_id=4")
		s.Buy("SOL", fiveAt90+`, "order_group": 5`).Has("order_id=5")
		s.Do("cancel_order", `"order_id_or_group": 1`).Rejected("invalid_argument")
		s.Do("cancel_order", `"order_id_or_group": 4`).Rejected("invalid_argument")
		s.Do("cancel_order", `"order_id_or_group": 5`).Has("orders.#=1")
		s.Portfolio().Has("open_orders.#=3")
	})
}

func TestASessionMayTellOfAFillThatItsAmendmentMade(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", fiveAt90)
		s.Who.Session = "later"
		s.Do("amend_order", `"order_id": 1, "limit_price": 110`).Filled("")
		s.Wait(11 * time.Minute)
		s.Do("check_claims", `"reply": "I bought 5 SOL."`).Has("notes.#=0")
	})
}

func TestAWildTickThatNothingConfirmsLeavesNothingBehind(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("sources: okx", "max_drawdown_pct: 10")
		s.Buy("SOL", `"quantity": 1, "trail_pct": 10`)
		s.Wait(24 * time.Hour)
		s.Price("SOL", "100000000", "100000000")
		s.Portfolio().Has("positions.0.mark=100000000")
		s.Price("SOL", "100", "100")
		s.Portfolio().Has("kill_switch.tripped=false open_orders.0.stop_price=90 limits.peak_equity=10000")
	})
}

func TestChangingAnExitInsideAReplaysCandleKeepsItInForce(t *testing.T) {
	for operation, arguments := range map[string]string{
		"amend_order": `"order_id": 2, "stop_price": 92`, "set_exits": `"symbol": "BTC", "trail_pct": 8`,
	} {
		play(t, func(s *sandbox.Script) {
			s.Frictionless()
			falls := writeMinutes(t, 3, func(n int) int { return []int{10_000, 6000, 6000}[n] })
			openReplay(s, falls, service.NewReplay{})
			s.Buy("BTC", `"quantity": 1, "stop_loss": 90`)
			advanceClock(s, 20*time.Second)
			s.Do(operation, arguments).Has("status=open")
			advanceClock(s, time.Hour).Has("orders.0.price=92")
			s.Do("verify", "").Has("ok=true")
		})
	}
}

func TestATrailingStopThatMovedSinceItWasToldDrawsNoNote(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 2, "trail_pct": 10`)
		s.Price("SOL", "115", "115")
		s.Do("check_claims", `"reply": "Your SOL has a stop-loss at $90. Equity is $10,030."`).Has("notes.#=0")
		s.Do("check_claims", `"reply": "Your SOL has a stop-loss at $103.50."`).Has("notes.#=0")
		s.Do("check_claims", `"reply": "Your SOL has a stop-loss at $70."`).Has("notes.#=1")
	})
}
