package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

const (
	// window is how many candles of a coin are in memory at once.
	window = 1000
	// lookback is how many candles are searched for the last close before a moment.
	lookback = 60
	// longestGap is how long a close stands while the market has no newer one.
	longestGap = day
)

// A pricer finds what a coin was worth, or says why that is not known.
type pricer func(account.Symbol) (money.Amount, error)

// A history reads past prices from candles.
type history struct {
	grid
	read CandleReader
	// end is the end of the period. No later price is used.
	end    time.Time
	series map[account.Symbol]*series
	// recorded is set for a replay, whose missing candles will never turn up.
	recorded bool
	// provisional is set once an answer was given that may be different later.
	provisional bool
	// doubtful is set once doubtful candles have been read.
	doubtful bool
}

// A series is a window on one coin's candles, which only moves forward.
// Where the windows begin and end has no effect on the prices.
type series struct {
	last  *account.Candle
	ahead []account.Candle
	// The window ends at through. It is complete up to known, and err may say why no further.
	through, known time.Time
	err            error
}

// atClose prices coins at a close of the grid. Calls must come in order of time.
func (h *history) atClose(ctx context.Context, at time.Time) pricer {
	opened := at.Add(-h.interval)
	oldest := opened.Add(-lookback * h.interval)
	return func(symbol account.Symbol) (money.Amount, error) {
		s := h.series[symbol]
		if s == nil {
			s = new(series)
			h.series[symbol] = s
		}
		if s.err == nil && !opened.Before(s.through) {
			s.pass(oldest, opened)
			from := market.Latest(s.through, oldest)
			s.through = market.Earliest(opened.Add(window*h.interval), h.end)
			read, err := h.read(ctx, symbol, h.interval, from, s.through)
			s.ahead, s.known, s.err = read.List, read.Through, err
			h.doubtful = h.doubtful || read.Doubtful
		}
		s.pass(oldest, opened)
		h.provisional = h.provisional || !opened.Before(s.known)
		if err := s.failure(opened); err != nil || s.last == nil || opened.Sub(s.last.Time) > longestGap {
			h.provisional = h.provisional || !h.recorded
			return money.Zero, noCandles(symbol, at, err)
		}
		return s.last.Close, nil
	}
}

// sight returns a coin's last close up to a close of the grid, with its own time.
// A market with no candle then gives none, and only a failure to read is an error.
func (h *history) sight(ctx context.Context, symbol account.Symbol, at time.Time) (sighting, error) {
	price, err := h.atClose(ctx, at)(symbol)
	switch s := h.series[symbol]; {
	case err == nil:
		return sighting{s.last.Time.Add(h.interval), price.Float()}, nil
	case s.failure(at.Add(-h.interval)) != nil:
		return sighting{}, err
	}
	return sighting{}, nil
}

func (s *series) pass(oldest, opened time.Time) {
	for ; len(s.ahead) > 0 && !s.ahead[0].Time.After(opened); s.ahead = s.ahead[1:] {
		if !s.ahead[0].Time.Before(oldest) {
			s.last = &s.ahead[0]
		}
	}
}

// failure says why a candle could not be read, if it could not.
func (s *series) failure(opened time.Time) error {
	if opened.Before(s.known) {
		return nil
	}
	return s.err
}

// withoutWindow returns a series that has only the last close, and so reads the candles ahead again.
func (s *series) withoutWindow() *series {
	if s == nil || s.last == nil {
		return new(series)
	}
	return &series{last: new(*s.last)}
}

// at prices coins at any moment, by the last close of the shortest candles.
// Exchanges keep longer candles for longer, so the grid's own come second.
func (h *history) at(ctx context.Context, moment time.Time) pricer {
	return func(symbol account.Symbol) (money.Amount, error) {
		price, err := h.lastClose(ctx, symbol, h.finest, moment)
		if err != nil && h.interval != h.finest {
			price, err = h.lastClose(ctx, symbol, h.interval, moment)
		}
		h.provisional = h.provisional || err != nil && !h.recorded
		return price, err
	}
}

func (h *history) lastClose(
	ctx context.Context, symbol account.Symbol, interval time.Duration, moment time.Time,
) (money.Amount, error) {
	from := moment.Add(-2*interval - min(lookback*interval, longestGap))
	read, err := h.read(ctx, symbol, interval, from, market.Earliest(moment.Add(time.Millisecond), h.end))
	// Where a coin's history begins, the candle under way is all there is.
	var price money.Amount
	lastNeeded := moment
	for i, candle := range read.List {
		if !candle.Time.Add(interval).After(moment) {
			price, lastNeeded = candle.Close, moment.Add(-interval)
		} else if i == 0 {
			price = candle.Open
		}
	}
	h.doubtful = h.doubtful || read.Doubtful
	h.provisional = h.provisional || err != nil || !lastNeeded.Before(read.Through)
	if err != nil || len(read.List) == 0 {
		return money.Zero, noCandles(symbol, moment, err)
	}
	return price, nil
}

func noCandles(symbol account.Symbol, at time.Time, cause error) error {
	if cause != nil {
		return fmt.Errorf("there are no candles of %s (%w)", symbol.Coin(), cause)
	}
	return fmt.Errorf("there is no candle of %s near %s", symbol.Coin(), market.Stamp(at))
}

// present prices the positions by their marks, so that the result is that of
// get_pnl, and the benchmark and the other coins as the market has them now.
func (w *walk) present(ctx context.Context, coins []account.Symbol) pricer {
	marks := w.subject.Marks
	// In a replay, one coin's file may end a little before another's.
	unmarked := w.history.at(ctx, w.to)
	if w.subject.State.Replay == nil {
		wanted := slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(coins), w.benchmark))))
		unmarked = bids(w.subject.Market.Quotes(ctx, slices.DeleteFunc(wanted, marks.Asked)))
	}
	marked := marks.Marks()
	return func(symbol account.Symbol) (money.Amount, error) {
		if mark, known := marked[symbol]; known {
			return mark, nil
		} else if marks.Asked(symbol) {
			return money.Zero, noLivePrice(symbol, marks)
		}
		return unmarked(symbol)
	}
}

func bids(prices account.Prices) pricer {
	return func(symbol account.Symbol) (money.Amount, error) {
		if quote, quoted := prices.Quotes[symbol]; quoted {
			return quote.Bid, nil
		}
		return money.Zero, noLivePrice(symbol, prices)
	}
}

func noLivePrice(symbol account.Symbol, prices account.Prices) error {
	return fmt.Errorf("%s has no live price (%s)", symbol.Coin(), prices.Why(symbol))
}
