package synthetic

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// AddCandles gives a coin one-minute candles, in any order, each replacing any of
// the same time. They are served once the source's clock has passed their close.
func (s *Source) AddCandles(coin string, candles ...account.Candle) {
	s.mu.Lock()
	defer s.mu.Unlock()
	symbol := s.market.Symbol(coin)
	s.minutes[symbol] = withCandles(s.minutes[symbol], candles)
}

func withCandles(minutes, candles []account.Candle) []account.Candle {
	for _, c := range candles {
		if i, found := search(minutes, c.Time); found {
			minutes[i] = c
		} else {
			minutes = slices.Insert(minutes, i, c)
		}
	}
	return minutes
}

// SetPageSize sets the most candles in one reply, which is 1,000 at first.
func (s *Source) SetPageSize(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pageSize = n
}

// FailCandlesAfter makes requests for candles fail after n more, or never if n is negative.
func (s *Source) FailCandlesAfter(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pagesLeft = n
}

// FailCandlesOf makes the requests for one coin's candles fail, or work again.
func (s *Source) FailCandlesOf(coin string, fail bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.candlesFail[s.market.Symbol(coin)] = fail
}

// FailLongCandles makes every request for candles longer than a minute fail.
func (s *Source) FailLongCandles() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onlyMinutes = true
}

// HangCandlesOf leaves the requests for one coin's candles unanswered.
func (s *Source) HangCandlesOf(coin string) { s.hung.Store(s.market.Symbol(coin)) }

// CandleRequests counts the requests for candles so far, failed ones included.
func (s *Source) CandleRequests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.candleRequests
}

// Candles returns the oldest finished candles that were asked for.
func (s *Source) Candles(ctx context.Context, query market.CandleQuery) (market.Batch, error) {
	return s.candlesOf(ctx, Candles, s.minutes, query)
}

func (s *Source) candlesOf(
	ctx context.Context, endpoint Endpoint, history map[account.Symbol][]account.Candle, query market.CandleQuery,
) (market.Batch, error) {
	s.mu.Lock()
	rows := min(s.pageSize, int(query.To.Sub(query.From)/query.Interval))
	s.mu.Unlock()
	now, err := s.receive(ctx, endpoint, rows)
	if s.hung.Load() == query.Symbol {
		<-ctx.Done()
		err = ctx.Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fails := s.candlesFail[query.Symbol] || s.onlyMinutes && query.Interval > time.Minute
	if err := s.countPage(err, fails); err != nil {
		return market.Batch{}, err
	}
	minutes := history[query.Symbol]
	_, hasHistory := s.minutes[query.Symbol]
	if _, quoted := s.books[query.Symbol]; !quoted && !hasHistory {
		return market.Batch{}, market.Unlisted()
	}

	batch := market.Batch{Start: query.From, End: now.Truncate(query.Interval), Clock: now}
	if oldest := batch.End.Add(-time.Duration(s.habits.Reach) * query.Interval); s.habits.Reach > 0 {
		batch.Start, batch.Horizon = market.Latest(query.From, oldest), true
	}
	first, _ := search(minutes, batch.Start)
	minutes = minutes[first:]
	for len(minutes) > 0 && minutes[0].Time.Before(query.To) && minutes[0].Time.Before(batch.End) {
		opens := minutes[0].Time.Truncate(query.Interval)
		if len(batch.Candles) == s.pageSize {
			batch.End = opens
			break
		}
		n, _ := search(minutes, opens.Add(query.Interval))
		batch.Candles = append(batch.Candles, market.Aggregate(minutes[:n], query.Interval)...)
		minutes = minutes[n:]
	}
	return batch, nil
}

// countPage counts a request for candles, and returns why it gets none, if it does not. It needs the lock.
func (s *Source) countPage(received error, fails bool) error {
	s.candleRequests++
	switch {
	case received != nil:
		return received
	case fails || s.pagesLeft == 0:
		return down()
	case s.pagesLeft > 0:
		s.pagesLeft--
	}
	return nil
}

func search(candles []account.Candle, opens time.Time) (int, bool) {
	return slices.BinarySearchFunc(candles, opens, func(c account.Candle, t time.Time) int { return c.Time.Compare(t) })
}
