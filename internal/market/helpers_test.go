package market_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/binance"
	"attest/internal/market/kraken"
	"attest/internal/market/markettest"
	"attest/internal/market/okx"
	"attest/internal/market/synthetic"
)

func clients() map[string]func(string) market.Source {
	return map[string]func(string) market.Source{"okx": okx.New, "kraken": kraken.New, "binance": binance.New}
}

// A scripted source can also be slow, paced or refusing, for tests on a fake clock.
type scripted struct {
	*synthetic.Source
	delay time.Duration
	pace  market.Pace
	err   error

	mu    sync.Mutex
	asked []time.Time
}

func source(name string) *scripted {
	s := &scripted{Source: synthetic.New(name, time.Now)}
	s.Set("BTC", "49990", "50000")
	return s
}

func (s *scripted) Info() market.Info {
	info := s.Source.Info()
	info.Pace = s.pace
	return info
}

func (s *scripted) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Ticker, error) {
	s.mu.Lock()
	s.asked = append(s.asked, time.Now())
	s.mu.Unlock()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(s.delay):
	}
	if s.err != nil {
		return nil, s.err
	}
	return s.Source.Tickers(ctx, symbols)
}

func (s *scripted) calls() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.asked)
}

// process configures a feed as a new process would, with nothing in memory.
func process(dir string, sources ...market.Source) market.Config {
	return market.Config{Sources: sources, MaxAge: 10 * time.Second, Cache: market.OpenCache(dir)}
}

func caching(config market.Config) market.Config {
	config.CacheFor = 2 * time.Second
	return config
}

func pairsOf(coins ...string) (pairs []market.Pair) {
	for _, coin := range coins {
		pairs = append(pairs, market.Pair{Symbol: account.SpotSymbol(coin)})
	}
	return pairs
}

func quotes(config market.Config, pairs ...market.Pair) account.Prices {
	return market.NewFeed(config).Quotes(context.Background(), pairs)
}

// outcome is the name of the source that priced a want, or the reason why none did.
func outcome(config market.Config, want market.Pair) string {
	prices := quotes(config, want)
	return prices.Quotes[want.Symbol].Source + prices.Missing[want.Symbol]
}

func btc(config market.Config) string { return outcome(config, btcPair()) }

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func contains(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want it to contain %q", got, want)
	}
}

func took(do func()) time.Duration {
	started := time.Now()
	do()
	return time.Since(started)
}

// listCoins lists n coins, the i-th at a price of i+1.
func listCoins(exchange *markettest.Exchange, n int) (coins []string) {
	for i := range n {
		coins = append(coins, fmt.Sprint("COIN", i))
		exchange.Set(coins[i], fmt.Sprint(i+1), fmt.Sprint(i+1))
	}
	return coins
}

func btcPair() market.Pair { return market.Pair{Symbol: "BTCUSDT"} }
