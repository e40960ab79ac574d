package report

import (
	"context"
	"fmt"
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
	// longestStockGap outlasts any closure of the stock market since 2000.
	longestStockGap = week + day
)

// A pricer finds what a coin was worth, or says why that is not known.
type pricer func(account.Symbol) (price, error)

// A marker is a pricer of the positions in the books.
type marker func(account.Symbol) (money.Amount, error)

// A history reads past prices from candles.
type history struct {
	grid
	read        CandleReader
	readActions ActionReader
	// start and end are the period's. No later price is used.
	start, end time.Time
	series     map[account.Symbol]*series
	lookups    map[account.Symbol]lookup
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
	opened := h.lastOpening(at)
	oldest, stands := opened.Add(-lookback*h.interval), longestGap
	if h.keepsHours {
		dayBefore := h.calendar.Latest(h.calendar.LastClose(opened))
		oldest, stands = market.Earliest(oldest, dayBefore.Opens), longestStockGap
	}
	return func(symbol account.Symbol) (price, error) {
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
		if err := s.failure(opened); err != nil || s.last == nil || opened.Sub(s.last.Time) > stands {
			h.provisional = h.provisional || !h.recorded
			return price{}, noCandles(symbol, at, err)
		}
		return h.priced(ctx, symbol, s.last.Close, h.closeOf(s.last.Time))
	}
}

// sight shows a coin's last close up to a close of the grid, with its own time. A stock's open comes before
// it. A market with no candle then shows nothing, and only a failure to read is an error.
func (h *history) sight(ctx context.Context, symbol account.Symbol, at time.Time, see func(sighting)) error {
	closed, err := h.atClose(ctx, at)(symbol)
	s := h.series[symbol]
	if err != nil {
		if s.failure(h.lastOpening(at)) != nil || h.lookups[symbol].err != nil {
			return err
		}
		return nil
	}
	if s.last.OpensSession {
		see(price{s.last.Open, s.last.Time, closed.actions}.seenAt(s.last.Time))
	}
	see(closed.seenAt(h.closeOf(s.last.Time)))
	return nil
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
	return func(symbol account.Symbol) (price, error) {
		last, err := h.lastClose(ctx, symbol, h.of(h.finest), moment)
		if err != nil && h.interval != h.finest {
			last, err = h.lastClose(ctx, symbol, h.grid, moment)
		}
		h.provisional = h.provisional || err != nil && !h.recorded
		return last, err
	}
}

func (h *history) lastClose(ctx context.Context, symbol account.Symbol, g grid, moment time.Time) (price, error) {
	from, to := moment.Add(-2*g.interval-min(lookback*g.interval, longestGap)), moment.Add(time.Millisecond)
	if g.keepsHours {
		from = market.Earliest(from, g.calendar.Latest(moment.Add(-g.interval)).Opens)
	}
	read, err := h.read(ctx, symbol, g.interval, from, market.Earliest(to, h.end))
	if g.keepsHours && err == nil && len(read.List) == 0 {
		read, err = h.read(ctx, symbol, g.interval, moment.Add(-longestStockGap), market.Earliest(to, h.end))
	}
	var last price
	lastNeeded := moment
	for i, candle := range read.List {
		switch closed := g.closeOf(candle.Time); {
		case !closed.After(moment):
			last, lastNeeded = price{Amount: candle.Close, asOf: closed}, moment.Add(-g.interval)
		// Where a coin's history begins, the candle under way is all there is. After a night, its open is newer.
		case i == 0, candle.OpensSession && candle.Time.Before(moment):
			last, lastNeeded = price{Amount: candle.Open, asOf: candle.Time}, moment
		}
	}
	if g.keepsHours && lastNeeded.Before(moment) {
		lastNeeded = moment.Add(-time.Millisecond)
	}
	h.doubtful = h.doubtful || read.Doubtful
	h.provisional = h.provisional || err != nil || !lastNeeded.Before(read.Through)
	if err != nil || len(read.List) == 0 {
		return price{}, noCandles(symbol, moment, err)
	}
	return h.priced(ctx, symbol, last.Amount, last.asOf)
}

func noCandles(symbol account.Symbol, at time.Time, cause error) error {
	if cause != nil {
		return fmt.Errorf("there are no candles of %s (%w)", symbol.Coin(), cause)
	}
	return fmt.Errorf("there is no candle of %s near %s", symbol.Coin(), market.Stamp(at))
}
