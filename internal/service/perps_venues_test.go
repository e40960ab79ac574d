package service_test

import (
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/service"
)

// onRealClients gives a scenario a perps account that is long 1 ETH from 100 at 10 times, at half a minute
// past noon. The venue's real client talks to a stand-in, whose price stays at 100 for ten days.
func onRealClients(
	t *testing.T, venue string, edit func(noon time.Time, eth *markettest.Perp), then func(*sandbox.Script),
) {
	t.Helper()
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		exchange, eth := markettest.Start(t), markettest.Perp{Bid: "100", Ask: "100", Mark: "100"}
		for minute := range 10 * 24 * 60 {
			p, opens := money.Int(100), s.Now().Add(time.Duration(minute)*time.Minute)
			eth.Minutes = append(eth.Minutes,
				account.Candle{Time: opens, Open: p, High: p, Low: p, Close: p, Volume: p})
		}
		eth.MarkMinutes = eth.Minutes
		edit(s.Now(), &eth)
		exchange.SetPerp("ETH", eth)
		exchange.SetClock(s.Now)
		s.Frictionless("market: perps", "perp_sources: "+venue, venue+"_url: "+exchange.URL)
		world := service.RealWorld(s.Home)
		world.Now = s.Now
		s.Must(s.Service.Close())
		s.Service = service.New(s.Home, world)

		s.Wait(30 * time.Second)
		s.Buy("ETH", `"quantity": 1, "leverage": 10`).Filled("")
		then(s)
	})
	if err != nil {
		t.Errorf("%s: %v", venue, err)
	}
}

func TestAWeekAwayFindsTheFundingAndTheCrashAtEitherVenue(t *testing.T) {
	crash := func(noon time.Time, eth *markettest.Perp) {
		eth.Minutes[24*60+7].Low = money.Int(50)
		for hours := time.Duration(4); hours < 200; hours += 8 {
			eth.Funding = append(eth.Funding,
				account.FundingRate{Time: noon.Add(hours * time.Hour), Rate: money.New(1, -3)})
		}
	}
	for _, venue := range []string{"okx", "hyperliquid"} {
		onRealClients(t, venue, crash, func(s *sandbox.Script) {
			s.Wait(7 * 24 * time.Hour)
			s.Portfolio().Has("positions.#=0 cash=9990")
			s.Do("get_pnl", "").Has("funding_paid=0.3")
		})
	}
}

// fundingAfter has a funding fall due at 12:01, whose rate is published that much later.
func fundingAfter(lag time.Duration) func(time.Time, *markettest.Perp) {
	return func(noon time.Time, eth *markettest.Perp) {
		for _, after := range []time.Duration{-2 * time.Hour, -time.Hour, 0} {
			eth.Funding = append(eth.Funding,
				account.FundingRate{Time: noon.Add(after + time.Minute), Rate: money.New(1, -3)})
		}
		eth.FundingLag = lag
	}
}

func TestACloseDoesNotGetAheadOfAFunding(t *testing.T) {
	for _, venue := range []string{"okx", "hyperliquid"} {
		onRealClients(t, venue, fundingAfter(20*time.Second), func(s *sandbox.Script) {
			s.Wait(40 * time.Second)
			s.Sell("ETH", `"quantity": "all"`).Rejected("settling").Says("reason", "12:01 UTC is not published yet")
			s.Wait(20 * time.Second)
			s.Sell("ETH", `"quantity": "all"`).Filled("")
			s.Do("get_pnl", "").Has("funding_paid=0.1")
		})
	}
}

func TestAFundingThatNeverComesIsNamedOnce(t *testing.T) {
	onRealClients(t, "hyperliquid", fundingAfter(30*time.Minute), func(s *sandbox.Script) {
		s.Wait(5 * time.Minute)
		s.Sell("ETH", `"quantity": "all"`).Rejected("settling")
		s.Wait(7 * time.Minute)
		s.Portfolio().Has("funding_paid=0").Says("warnings", "expected at 2026-03-02T12:01:00Z. The books go on")
		s.Wait(time.Minute)
		s.Expect(!strings.Contains(s.Portfolio().Field("warnings"), "expected at"), "it is named twice")
	})
}

func TestFundingIsOnlyForADownloadOfAPerpetual(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		for arguments, cause := range map[string]string{
			`"market": "options"`:                "market can only be perps",
			`"funding": true`:                    "Only a perpetual",
			`"funding": true, "market": "perps"`: "needs source and from",
		} {
			s.Do("get_candles", `"symbol": "BTC", `+arguments).Rejected("invalid_argument").Says("reason", cause)
		}
	})
}
