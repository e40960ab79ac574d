package desk_test

import (
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
)

// spoilers each leave SOL without candles, and every other coin as it was.
var spoilers = map[string]func(*sandbox.Script){
	"delisted": func(s *sandbox.Script) { s.Delist("SOL") },
	"failing":  func(s *sandbox.Script) { s.Exchanges["okx"].FailCandlesOf("SOL", true) },
}

func TestACoinWithNoCandlesHoldsUpOnlyItsOwnOrders(t *testing.T) {
	for _, spoil := range spoilers {
		play(t, func(s *sandbox.Script) {
			s.Buy("SOL", restingBuy).Has("order_id=1")
			s.Buy("BTC", `"quantity": 0.01, "stop_loss": 49000`).Filled("")
			trade(s, "BTC", 30, 50_000)
			trade(s, "BTC", 30, 48_000)
			spoil(s)

			s.Portfolio().Has("sells=1 recent_fills.0.time=2026-03-02T12:30:00Z settling.symbols.#=1").
				Says("warnings.0", "Order 1 (buy 1 SOL, limit 90, until cancelled) is settled only up to")
			s.Buy("BTC", `"notional": 10, "stop_loss": 1`).Filled("")
			s.Buy("SOL", `"quantity": 2`).Rejected("settling").Says("reason", "Order 1 (").Says("reason", "cancel")
			s.Do("amend_order", `"order_id": 1, "limit_price": 80`).Rejected("settling")
			s.Do("cancel_order", `"all": true`).Has("orders.#=1 orders.0.symbol=BTCUSDT settling.symbols.0=SOLUSDT").
				Says("summary", "is not cancelled")
			s.Do("cancel_order", `"all": true`).Rejected("settling")
			s.Do("force_cancel", `"order_id": 1`).Has("status=cancelled settling=absent")
		})
	}
}

func TestAHeldCoinWithNoCandlesHoldsUpNoStop(t *testing.T) {
	for _, spoil := range spoilers {
		play(t, func(s *sandbox.Script) {
			s.Buy("SOL", `"quantity": 1`)
			s.Buy("BTC", `"quantity": 0.01, "stop_loss": 49000`).Filled("")
			s.Wait(12 * time.Hour)
			trade(s, "BTC", 5, 48_000)
			spoil(s)
			s.Portfolio().Has("sells=1 settling=absent")
		})
	}
}

func TestACoinThatWasHeldUpFillsLateAndTripsNothing(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("sources: okx", "fee_bps: 0", "slippage_bps: 0", "max_daily_loss: 100")
		s.Buy("SOL", `"quantity": 1, "stop_loss": 90`)
		s.Exchanges["okx"].AddCandles("BTC", flat(s.Now(), 60, 25_000)...)
		trade(s, "SOL", 60, 85)
		s.Exchanges["okx"].FailCandlesOf("SOL", true)
		s.Price("SOL", "86", "86")
		s.Buy("BTC", `"notional": 1000`).Filled("")
		s.Portfolio().Has("sells=0")

		// At the stop's minute, the BTC bought since would show a loss of 500.
		s.Exchanges["okx"].FailCandlesOf("SOL", false)
		s.Portfolio().Has("recent_fills.0.price=85 recent_fills.0.time=2026-03-02T12:00:00Z kill_switch.tripped=false")
		s.Do("verify", "").Has("ok=true")
		s.Do("report", "").Has("trades=3")
	})
}

func TestALowFromBeforeAnOrderInItsFirstHourFillsNothing(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		trade(s, "SOL", 30, 80)
		s.Buy("SOL", `"quantity": 1, "stop_loss": 90`)
		trade(s, "SOL", 600, 100)
		s.Portfolio().Has("sells=0 warnings.#=0")
	})
}

func TestACoinThatIsBehindIsNotMeasuredPastItsExits(t *testing.T) {
	for price, candles := range map[string]int64{"85": 98, "115": 102} {
		play(t, func(s *sandbox.Script) {
			s.Frictionless("sources: okx", "max_drawdown_pct: 5")
			s.Buy("SOL", `"quantity": 50, "stop_loss": 99, "take_profit": 101`)
			trade(s, "SOL", 6, candles)
			s.Price("SOL", price, price)
			s.Exchanges["okx"].FailCandlesOf("SOL", true)
			s.Buy("BTC", `"notional": 10`).Filled("")
			s.Exchanges["okx"].FailCandlesOf("SOL", false)
			s.Portfolio().Has("sells=1 kill_switch.tripped=false")
		})
	}
}

func TestACoinThatStaysBehindDoesNotSwitchTheLimitsOff(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", restingBuy)
		s.Buy("BTC", `"notional": 5000`)
		s.Wait(time.Hour)
		s.Delist("SOL")
		s.Price("BTC", "44000", "44000")
		s.Buy("BTC", `"notional": 10`).Rejected("kill_switch")
	})
}

func TestAHeldCoinsFailureCostsNoOtherCoinItsFill(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Price("ETH", "10", "10")
		s.Buy("BTC", `"notional": 100`)
		s.Buy("ETH", `"notional": 100, "stop_loss": 5`)
		s.Buy("SOL", restingBuy)
		trade(s, "SOL", 1, 80)
		trade(s, "SOL", 30, 100)
		s.Exchanges["okx"].FailCandlesOf("BTC", true)
		s.Exchanges["okx"].FailCandlesOf("ETH", true)
		s.Portfolio().Has("recent_fills.0.price=90 settling.symbols.#=1")
	})
}

func TestMinutesDoWhenHoursFail(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 1, "stop_loss": 90`)
		trade(s, "SOL", 20*60, 110)
		trade(s, "SOL", 1, 80)
		s.Exchanges["okx"].FailLongCandles()
		s.Portfolio().Has("sells=1 settling=absent today.start_equity=10010")
	})
}

func TestAReadInAnOutageFillsTheStopOfACoinThatIsNotBehind(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("sources: okx", "max_daily_loss: 5")
		s.Buy("SOL", `"quantity": 1, "stop_loss": 90`).Filled("")
		s.Buy("BTC", `"quantity": 0.01`).Filled("")
		s.Exchanges["okx"].FailCandlesAfter(0)
		s.Wait(time.Hour)
		s.Sell("BTC", `"quantity": "all", "stop_price": 49000`).Has("status=open")
		s.Price("BTC", "48000", "48000")
		s.Price("SOL", "89", "89")

		s.Portfolio().Has("sells=1 recent_fills.0.symbol=BTCUSDT settling.symbols.0=SOLUSDT kill_switch.tripped=false")
		s.Do("verify", "").Has("ok=true")
	})
}

func TestAnOrderDatedAheadOfTheClockHidesNoCandleFromANewOne(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 1, "limit_price": 50, "time_in_force": "gtc"`)
		s.Wait(-5 * time.Hour)
		s.Buy("BTC", `"notional": 10, "stop_loss": 1`)
		trade(s, "BTC", 5, 50_000)
		s.Buy("SOL", restingBuy).Has("status=open")
		s.Exchanges["okx"].AddCandles("BTC", flat(s.Now(), 5, 50_000)...)
		trade(s, "SOL", 5, 80)
		s.Portfolio().Has("recent_fills.0.price=90")
	})
}

func TestAFillThatWaitsForAnotherCoinsPriceInAnOutageIsBehind(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Frictionless("sources: okx")
		s.Buy("BTC", `"notional": 5`).Filled("")
		s.Buy("SOL", `"quantity": 1, "stop_loss": 90`).Filled("")
		s.Exchanges["okx"].AddCandles("BTC", flat(s.Now(), 1, 50000)...)
		trade(s, "SOL", 1, 80)
		s.Price("SOL", "100", "100")
		// SOL's candle comes, but not BTC's open of that minute.
		s.Exchanges["okx"].FailCandlesAfter(1)
		s.Portfolio().Has("sells=0 settling.symbols.0=SOLUSDT")
		s.Do("cancel_order", `"order_id": 3`).Rejected("settling")
		s.Sell("SOL", `"quantity": 1`).Rejected("settling")

		s.Exchanges["okx"].FailCandlesAfter(-1)
		s.Portfolio().Has("settling=absent sells=1 recent_fills.0.price=80")
	})
}

func TestSettlingIsReportedForTheOrdersThatAreLeft(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", restingBuy).Has("order_id=1")
		s.Wait(30 * time.Second)
		s.Buy("SOL", `"quantity": 2, "limit_price": 90, "time_in_force": "gtc"`).Has("order_id=2")
		trade(s, "SOL", 5, 100)
		s.Exchanges["okx"].FailCandlesAfter(0)
		s.Do("force_cancel", `"order_id": 1`).Has("status=cancelled settling.through=2026-03-02T12:00:30Z")
	})
}
