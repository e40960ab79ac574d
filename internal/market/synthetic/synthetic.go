// Package synthetic is a market in memory, whose prices and faults its owner
// sets. It serves the demo, the self-check and tests.
package synthetic

import (
	"context"
	"sync"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// A Source is a market.Source that sends nothing. It is safe for concurrent use.
type Source struct {
	name string
	now  func() time.Time

	mu       sync.Mutex
	tickers  map[account.Symbol]market.Ticker
	down     bool
	age      time.Duration
	requests int
}

// New returns a source that lists no coin yet and stamps its quotes by now.
func New(name string, now func() time.Time) *Source {
	return &Source{name: name, now: now, tickers: map[account.Symbol]market.Ticker{}}
}

// Set lists a coin at a bid and an ask, which need not be valid.
func (s *Source) Set(coin, bid, ask string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tickers[account.SymbolOf(coin)] = market.Ticker{Bid: bid, Ask: ask}
}

// Delist removes a coin.
func (s *Source) Delist(coin string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tickers, account.SymbolOf(coin))
}

// Fail takes the source down or brings it back.
func (s *Source) Fail(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
}

// SetAge makes every quote that old when it is given.
func (s *Source) SetAge(age time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.age = age
}

// Requests counts the requests so far, failed ones included.
func (s *Source) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// Info names the source, with "synthetic" as its host.
func (s *Source) Info() market.Info {
	return market.Info{Origin: account.Origin{Source: s.name, Host: "synthetic"}}
}

// Tickers returns the prices that were set.
func (s *Source) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Ticker, error) {
	now, err := s.Time(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	tickers := make(map[account.Symbol]market.Ticker, len(symbols))
	for _, symbol := range symbols {
		if ticker, listed := s.tickers[symbol]; listed {
			ticker.Time = now.Add(-s.age)
			tickers[symbol] = ticker
		}
	}
	return tickers, nil
}

// Time reads the clock that the source was given.
func (s *Source) Time(context.Context) (time.Time, error) {
	now := s.now()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests++
	if s.down {
		return time.Time{}, &market.Failure{Kind: market.Down, Reason: "down"}
	}
	return now, nil
}
