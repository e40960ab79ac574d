package market_test

import (
	"testing"
	"time"

	"attest/internal/market"
	"attest/internal/market/kraken"
	"attest/internal/market/markettest"
	"attest/internal/market/okx"
)

const roundTrip = 50 * time.Millisecond

func BenchmarkMarkTwentyPositions(b *testing.B) {
	for name, client := range clients() {
		b.Run(name, func(b *testing.B) {
			exchange := markettest.Start(b)
			pairs := pairsOf(listCoins(exchange, 1000)[:20]...)
			exchange.SetDelay(roundTrip)
			mark := func(pairs []market.Pair) time.Duration {
				config := caching(process(b.TempDir(), client(exchange.URL)))
				return took(func() { equal(b, len(quotes(config, pairs...).Quotes), len(pairs)) })
			}
			var one, twenty time.Duration
			for b.Loop() {
				one += mark(pairs[:1])
				twenty += mark(pairs)
			}
			b.ReportMetric(float64(twenty)/float64(one), "x-one-quote")
		})
	}
}

func BenchmarkSilentFirstSource(b *testing.B) {
	silent, healthy := markettest.Start(b), markettest.Start(b)
	silent.SetFault(markettest.Silent)
	healthy.Set("BTC", "1", "1")
	healthy.SetDelay(roundTrip)
	quote := func(dir string, sources ...market.Source) time.Duration {
		return took(func() { equal(b, btc(process(dir, sources...)), "kraken") })
	}
	var alone, first, next time.Duration
	for b.Loop() {
		dir := b.TempDir()
		alone += quote(dir, kraken.New(healthy.URL))
		first += quote(dir, okx.New(silent.URL), kraken.New(healthy.URL))
		next += quote(dir, okx.New(silent.URL), kraken.New(healthy.URL))
	}
	b.ReportMetric(first.Seconds()/float64(b.N), "s/first-quote")
	b.ReportMetric(float64(next)/float64(alone), "next-x-healthy")
}

func BenchmarkQuoteAtHand(b *testing.B) {
	config := process(b.TempDir(), source("a"))
	config.MaxAge, config.CacheFor = time.Hour, time.Hour
	feed, pairs := market.NewFeed(config), pairsOf("BTC")
	b.ReportAllocs()
	for b.Loop() {
		feed.Quotes(b.Context(), pairs)
	}
}
