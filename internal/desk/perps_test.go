package desk_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

func playPerps(t *testing.T, settings string, scenario func(*sandbox.Script)) {
	t.Helper()
	play(t, func(s *sandbox.Script) {
		s.Frictionless("market: perps", settings)
		s.PricePerp("SOL", "100", "100", "")
		s.PricePerp("ETH", "100", "100", "")
		scenario(s)
		s.Do("verify", "").Has("ok=true")
	})
}

// pass lets some minutes go by, with SOL and ETH flat at 100.
func pass(s *sandbox.Script, minutes int) {
	for _, coin := range []string{"SOL", "ETH"} {
		s.AddPerpCandles(coin, flat(s.Now().Truncate(time.Minute), minutes, 100)...)
	}
	s.Wait(time.Duration(minutes) * time.Minute)
}

func wick(s *sandbox.Script, at time.Time, low int64) {
	candle := flat(at, 1, 100)[0]
	candle.Low = money.Int(low)
	s.AddPerpCandles("SOL", candle)
}

func rateAt(at time.Time, rate string) account.FundingRate {
	return account.FundingRate{Time: at, Rate: money.MustParse(rate)}
}

func TestACrashThatRecoveredIsFoundAfterAWeekAway(t *testing.T) {
	for venue, c := range map[string]struct {
		every      time.Duration
		pricedFrom string
	}{"okx": {8 * time.Hour, "mark_candle"}, "hyperliquid": {time.Hour, "candle"}} {
		t.Run(venue, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				playPerps(t, "perp_sources: "+venue, func(s *sandbox.Script) {
					s.Must(s.BeLifelike())
					began := s.Now()
					s.Buy("SOL", `"quantity": 10, "leverage": 10`).Filled("cash=9900")
					s.Sell("ETH", `"quantity": 10, "leverage": 2`).Filled("cash=9400")
					fundings := int(7 * 24 * time.Hour / c.every)
					for i := range fundings {
						rate := rateAt(began.Add(time.Duration(i+1)*c.every), "0.0001")
						s.AddFunding("SOL", rate)
						s.AddFunding("ETH", rate)
					}
					pass(s, 7*24*60+1)
					wick(s, began.Add(24*time.Hour+30*time.Minute), 80)
					for calls := 1; s.Portfolio().Field("settling") != "absent"; calls++ {
						if calls == 3 {
							t.Fatal("it has not settled in three calls")
						}
					}
					// The long's funding came out of the margin that it then lost.
					received := money.New(int64(fundings), -1)
					s.Portfolio().Has(fmt.Sprintf("positions.#=1 cash=9400 positions.0.funding_paid=%s equity=%s",
						received.Neg(), money.Int(9900).Add(received)))
					s.Do("get_orders", "").Has("orders.0.liquidation=true orders.0.priced_from=" + c.pricedFrom)
				})
			})
		})
	}
}

func TestALiquidationIsAnnouncedByWhicheverCallFindsIt(t *testing.T) {
	playPerps(t, "", func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 10, "leverage": 10, "stop_loss": 85`).Filled("").
			Says("warnings.0", "stop at 85.00 would fill beyond the liquidation price of 90.4523")
		pass(s, 5)
		wick(s, s.Now().Add(-3*time.Minute), 80)
		s.Sell("SOL", `"quantity": "all"`).Rejected("insufficient_position").
			Says("warnings.0", "The long of 10 SOL was liquidated at 90.4523 USDT").
			Says("warnings.0", "lost its margin of 100.00 USDT")
		s.Do("get_orders", `"order_id": 2`).Says("orders.0.cancel_reason", "the position was liquidated")
	})
}

func TestNoOrderGetsAheadOfAFundingThatIsPublishedLate(t *testing.T) {
	playPerps(t, "perp_sources: okx", func(s *sandbox.Script) {
		s.Venues["okx"].SetFundingLag(20 * time.Second)
		s.AddFunding("SOL", rateAt(s.Now().Add(-8*time.Hour+2*time.Minute), "0.5"),
			rateAt(s.Now().Add(2*time.Minute), "0.001"), rateAt(s.Now().Add(8*time.Hour+2*time.Minute), "0.5"))
		s.Buy("SOL", `"quantity": 10`).Filled("")
		pass(s, 2)
		s.Wait(3 * time.Second)
		s.Sell("SOL", `"quantity": "all"`).Rejected("settling").Says("reason", "not published yet")
		s.Wait(20 * time.Second)
		s.Sell("SOL", `"quantity": "all"`).Filled("cash=9999")
	})
}

func TestAPositionOpenedJustBeforeAFundingPaysItAndOneJustAfterDoesNot(t *testing.T) {
	playPerps(t, "", func(s *sandbox.Script) {
		due := rateAt(s.Now().Add(time.Minute), "0.001")
		s.AddFunding("SOL", due)
		s.AddFunding("ETH", due)
		s.Wait(59 * time.Second)
		s.Buy("SOL", `"quantity": 10`).Filled("")
		s.AddPerpCandles("SOL", flat(s.Now().Truncate(time.Minute), 1, 100)...)
		s.Wait(time.Second)
		s.Buy("ETH", `"quantity": 10`).Filled("")
		pass(s, 3)
		s.Portfolio().Has("positions.0.funding_paid=0 positions.1.funding_paid=1 funding_paid=1")
	})
}

func TestAnotherVenueClosesAPositionButNeverMarksIt(t *testing.T) {
	playPerps(t, "perp_sources: okx, hyperliquid", func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 10`).Filled("quote.source=okx")
		s.Venues["okx"].Fail(true)
		s.Portfolio().Has("equity=null positions.0.mark=null").Says("warnings.0", "marked by the venue that opened it")
		s.Buy("SOL", `"quantity": 1`).Rejected("risk_unknown")
		s.Sell("SOL", `"quantity": 4`).Filled("quote.source=hyperliquid").Says("warnings.0", "USDC")
		s.Portfolio().Has("positions.0.source=okx")
	})
}

func TestCallsWithNoRestBetweenThemCatchUpAtHyperliquid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		playPerps(t, "perp_sources: hyperliquid", func(s *sandbox.Script) {
			for i := range 20 {
				coin := fmt.Sprint("COIN", i)
				s.PricePerp(coin, "100", "100", "")
				s.Buy(coin, `"quantity": 1`).Filled("")
				s.AddPerpCandles(coin, flat(s.Now(), 60, 100)...)
			}
			s.Must(s.BeLifelike())
			s.Wait(time.Hour)
			for calls := 1; s.Portfolio().Field("settling") != "absent"; calls++ {
				if calls == 40 {
					t.Fatal("it has not settled in two calls for each coin")
				}
			}
		})
	})
}

func TestAFlipInAnOutageIsRefusedAsSettling(t *testing.T) {
	playPerps(t, "perp_sources: okx", func(s *sandbox.Script) {
		s.Buy("ETH", `"quantity": 1`).Filled("")
		s.Sell("ETH", `"quantity": 1, "limit_price": 110, "time_in_force": "gtc"`).Has("order_id=2")
		s.Wait(-time.Hour) // This leaves only SOL behind.
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.Wait(time.Hour)
		s.Venues["okx"].FailCandlesAfter(0)
		s.Sell("ETH", `"notional": 300`).Rejected("settling").Says("reason", "SOL")
		s.Do("amend_order", `"order_id": 2, "quantity": 3`).Rejected("settling")
	})
}
