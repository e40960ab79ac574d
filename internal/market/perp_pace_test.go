package market_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/market"
	"attest/internal/market/exchanges"
	"attest/internal/market/markettest"
	"attest/internal/market/okx"
	"attest/internal/market/synthetic"
)

func syntheticVenue(name string, traits market.Traits) *synthetic.Perps {
	venue := synthetic.NewPerps(name, time.Now, traits)
	venue.Set("BTC", "49990", "50000")
	return venue
}

func TestSwapsKeepToTheLimitOfEachEndpoint(t *testing.T) {
	t.Parallel()
	exchange := markettest.Start(t)
	exchange.EnforceLimits()
	config := process(t.TempDir())
	// Only an address that is not loopback's is paced, and Go dials this one as the machine itself.
	config.PerpSources = []market.PerpSource{okx.NewSwaps(strings.Replace(exchange.URL, "127.0.0.1", "0.0.0.0", 1))}
	feed, now := market.NewFeed(config), time.Now().Truncate(time.Minute)
	minutes := rising(now.Add(-time.Hour), now, 1)
	var group sync.WaitGroup
	for i := range 12 {
		coin := fmt.Sprint("COIN", i)
		exchange.SetPerp(coin, markettest.Perp{
			Minutes: minutes, MarkMinutes: minutes, Funding: every(time.Hour, now.Add(-2*time.Hour), now),
		})
		group.Go(func() {
			pair := perp(coin, "okx")
			pair.ToSettle = true
			page, err := feed.Candles(t.Context(), pair, time.Minute, now.Add(-time.Minute), now)
			equal(t, fmt.Sprint(len(page.Funding), err), "1 <nil>")
		})
	}
	group.Wait()
	equal(t, exchange.Refused(), 0)
}

func TestACrowdOfCoinsSettlesWithinThePace(t *testing.T) {
	for _, real := range exchanges.Perps() {
		synctest.Test(t, func(t *testing.T) {
			source, start := real.New(real.DefaultURL), time.Now()
			venue := syntheticVenue(real.Name, source.Traits())
			venue.SetHabits(synthetic.Habits{Pace: source.Info().Pace, Delay: 150 * time.Millisecond})
			venue.SetTolls(source.Toll)
			config := caching(process(""))
			config.PerpSources = []market.PerpSource{venue}
			feed := market.NewFeed(config)
			for i := range 15 {
				coin := fmt.Sprint("COIN", i)
				venue.AddCandles(coin, rising(start, start.Add(time.Hour), 1)...)
				venue.AddFunding(coin, every(time.Hour, start.Add(-time.Hour), start.Add(time.Hour))...)
			}
			settleMinute := func(n time.Duration) time.Duration {
				time.Sleep(time.Until(start.Add((n + 1) * time.Minute)))
				var group sync.WaitGroup
				for i := range 15 {
					group.Go(func() {
						pair := perp(fmt.Sprint("COIN", i), real.Name)
						pair.ToSettle = true
						page, err := feed.Candles(t.Context(), pair, time.Minute, start.Add(n*time.Minute), time.Now())
						equal(t, fmt.Sprint(len(page.Candles), err), "1 <nil>")
					})
				}
				return took(group.Wait)
			}
			first, next := settleMinute(0), settleMinute(1)
			t.Logf("%s: 15 coins take %s, and a minute later %s", real.Name, first, next)
			// The order in which the coins get their turns moves this by up to a second.
			if next > 3*time.Second {
				t.Errorf("%s: with no funding due, a minute takes %s", real.Name, next)
			}
		})
	}
}

func TestASlowVenueIsAwaitedForItsOwnPosition(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow, quick := syntheticVenue("slow", market.Traits{}), syntheticVenue("quick", market.Traits{})
		slow.SetHabits(synthetic.Habits{Delay: 1500 * time.Millisecond})
		config := process("")
		config.PerpSources = []market.PerpSource{slow, quick}
		equal(t, outcome(config, perp("BTC", "slow")), "slow")
		equal(t, outcome(config, perp("BTC", "slow")), "slow")
		equal(t, outcome(config, perp("BTC", "")), "quick")
	})
}
