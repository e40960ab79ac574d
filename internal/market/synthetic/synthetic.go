// Package synthetic is a market in memory, whose prices and faults its owner
// sets. It serves the demo, the self-check and tests.
package synthetic

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// A Source is a market.Source that sends nothing. It is safe for concurrent use.
type Source struct {
	name   string
	market account.Market
	now    func() time.Time

	mu       sync.Mutex
	books    map[account.Symbol]market.Depth
	rules    map[account.Symbol]account.PairRules
	halted   map[account.Symbol]bool
	quietFor map[account.Symbol]time.Duration
	down     bool
	failing  map[Endpoint]bool
	age      time.Duration
	requests int

	minutes        map[account.Symbol][]account.Candle // oldest first
	pageSize       int
	pagesLeft      int // negative for no end
	candleRequests int
	candlesFail    map[account.Symbol]bool

	onlyMinutes bool
	// hung holds the symbol whose candles never come.
	hung atomic.Value

	habits   Habits
	arrivals []arrival
	refused  int
}

// New returns a source that lists no coin yet and stamps its quotes by now.
func New(name string, now func() time.Time) *Source {
	return &Source{
		name: name, market: account.Spot, now: now, pageSize: 1000, pagesLeft: -1,
		books:       map[account.Symbol]market.Depth{},
		rules:       map[account.Symbol]account.PairRules{},
		halted:      map[account.Symbol]bool{},
		failing:     map[Endpoint]bool{},
		quietFor:    map[account.Symbol]time.Duration{},
		minutes:     map[account.Symbol][]account.Candle{},
		candlesFail: map[account.Symbol]bool{},
	}
}

// Set lists a coin at a bid and an ask, which need not be valid. Its book is
// those two prices, deeper than any order.
func (s *Source) Set(coin, bid, ask string) {
	const deep = "1e30"
	s.SetBook(coin, [][2]string{{bid, deep}}, [][2]string{{ask, deep}})
}

// SetBook lists a coin with a book of prices and quantities, best first. Its
// quote is the top of that book.
func (s *Source) SetBook(coin string, bids, asks [][2]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.books[s.market.Symbol(coin)] = market.Depth{Bids: bids, Asks: asks}
}

// SetRules gives a coin steps and minimums, of which it has none at first. A feed
// that has read a coin's rules keeps them for a while.
func (s *Source) SetRules(coin string, rules account.PairRules) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules[s.market.Symbol(coin)] = rules
}

// Halt stops or resumes trading in a coin. Only its rules show that: its ticker and
// its book go on as they were set. A feed keeps a coin's status for a while.
func (s *Source) Halt(coin string, halted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.halted[s.market.Symbol(coin)] = halted
}

// SetQuiet makes a coin's ticker that much older than its book.
func (s *Source) SetQuiet(coin string, quietFor time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quietFor[s.market.Symbol(coin)] = quietFor
}

// Delist removes a coin and its candles.
func (s *Source) Delist(coin string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.books, s.market.Symbol(coin))
	delete(s.minutes, s.market.Symbol(coin))
}

// Fail takes the source down or brings it back.
func (s *Source) Fail(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
}

// SetAge makes every ticker and book that old when it is given.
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
	return market.Info{Origin: account.Origin{Source: s.name, Host: "synthetic"}, Pace: s.habits.Pace}
}

// Tickers returns the prices that were set.
func (s *Source) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Ticker, error) {
	now, err := s.receive(ctx, Tickers, 0)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	tickers := make(map[account.Symbol]market.Ticker, len(symbols))
	for _, symbol := range symbols {
		if book, listed := s.books[symbol]; listed {
			changed := now.Add(-s.age - s.quietFor[symbol])
			tickers[symbol] = market.Ticker{Bid: best(book.Bids), Ask: best(book.Asks), Time: changed}
		}
	}
	return tickers, nil
}

func best(levels [][2]string) string {
	if len(levels) == 0 {
		return ""
	}
	return levels[0][0]
}

// Depth returns the book that was set.
func (s *Source) Depth(ctx context.Context, symbol account.Symbol) (market.Depth, error) {
	return s.book(ctx, Book, symbol)
}

func (s *Source) book(ctx context.Context, endpoint Endpoint, symbol account.Symbol) (market.Depth, error) {
	now, err := s.receive(ctx, endpoint, 0)
	if err != nil {
		return market.Depth{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	book, listed := s.books[symbol]
	if !listed {
		return market.Depth{}, market.Unlisted()
	}
	book.Time = now.Add(-s.age)
	return book, nil
}

// Top returns the best level of each side of the book.
func (s *Source) Top(ctx context.Context, symbol account.Symbol) (market.Depth, error) {
	book, err := s.book(ctx, TopOfBook, symbol)
	book.Bids, book.Asks = book.Bids[:min(1, len(book.Bids))], book.Asks[:min(1, len(book.Asks))]
	return book, err
}

// Rules returns the rules that were set, unless the coin is halted.
func (s *Source) Rules(ctx context.Context, symbol account.Symbol) (account.PairRules, error) {
	if _, err := s.book(ctx, Rules, symbol); err != nil {
		return account.PairRules{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.rulesOf(symbol)
}

func (s *Source) rulesOf(symbol account.Symbol) (account.PairRules, error) {
	if s.halted[symbol] {
		return account.PairRules{}, market.NotTrading("halted")
	}
	return s.rules[symbol], nil
}

// Time reads the clock that the source was given.
func (s *Source) Time(ctx context.Context) (time.Time, error) {
	return s.receive(ctx, Clock, 0)
}
