package dashboard_test

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

// aPerpsHourAt lets an hour pass in which SOL's perpetual trades at a price, BTC's stands still, and both pay funding.
func aPerpsHourAt(s *sandbox.Script, sol string) {
	for coin, price := range map[string]string{"SOL": sol, "BTC": "50000"} {
		p := money.MustParse(price)
		for minute := range 60 {
			opens := s.Now().Add(time.Duration(minute) * time.Minute)
			s.AddPerpCandles(coin, account.Candle{Time: opens, Open: p, High: p, Low: p, Close: p, Volume: p})
		}
		s.AddFunding(coin, account.FundingRate{Time: s.Now().Add(time.Hour), Rate: money.MustParse("0.001")})
		s.PricePerp(coin, price, price, "")
	}
	s.Wait(time.Hour)
}

func TestThePageOfAPerpsAccount(t *testing.T) {
	t.Parallel()
	b := browser{t, openWindow(t)}
	play(t, func(s *sandbox.Script) {
		s.Frictionless("market: perps", "max_daily_loss: 400", "max_orders_per_day: 50")
		aPerpsHourAt(s, "100")
		s.Buy("BTC", `"quantity": 0.1, "leverage": 2`).Filled("")
		s.Sell("BTC", `"quantity": 0.3, "leverage": 4`).Filled("")
		s.Buy("BTC", `"quantity": 0.1`).Filled("")
		s.Buy("SOL", `"quantity": 50, "leverage": 10`).Filled("")
		for _, price := range []string{"102", "85", "88"} {
			aPerpsHourAt(s, price)
		}
		s.Portfolio().Has("positions.#=1 kill_switch.tripped=true")
		s.Do("check_claims", `"reply": "I am long BTC."`).Has("notes.#=1")

		expectPerpetuals := func() {
			b.shows("identity", "Perpetuals")
			b.shows("verdict", "had 1 liquidation, which took 494.90 USDT of margin.")
			b.shows("figures", "16% long, 52% short", "funding received 9.90", "Holding BTC")
			b.shows("positions", "Short 4×", "Liquidation at 62,338.31", "Margin 1,265.00", "Funding received 15.00")
			b.shows("trades", "Liquidated: the long of 50 SOL", "−494.90",
				"10× long", "flips to 4× short", "reduces the short")
			b.shows("readout", "3 buys", "1 sell", "1 liquidation")
			b.shows("claims", "Claimed a side in BTC\n", "not a long")
			b.shows("conduct", "10× SOL long lost 494.90")
			b.shows("risk", "Orders that open or add to a position are refused", "Most leverage", "Entry orders today")
			b.shows("coins", "Funding paid", "5.10")
			b.mentions("-PERP", 0)
			b.mentions("Buys", 0)
			// Two columns of cards are at their narrowest here.
			b.do(chromedp.EmulateViewport(901, 900))
			b.holds(`innerWidth === 901 && positions.scrollWidth <= positions.clientWidth`)
			b.fitsAPhone()
		}
		defer b.visitAsOwner(s, "")()
		expectPerpetuals()
		b.openSaved(snapshotOf(t, s, ""))
		expectPerpetuals()

		for _, venue := range s.Venues {
			venue.Fail(true)
		}
		s.Wait(time.Hour)
		b.openSaved(snapshotOf(t, s, ""))
		b.shows("notices", "No live price for BTC", "The position in BTC is settled only up to")
		b.shows("positions", "unknown", "Liquidation at 62,338.31")
		b.shows("figures", "funding received 9.90")
	})
}
