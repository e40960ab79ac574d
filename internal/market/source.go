// Package market turns a list of exchanges into prices that can be trusted. It
// reads symbols, asks the sources in order, refuses bad quotes, and shares what
// it learns with other processes through a disposable cache.
package market

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"attest/internal/account"
)

// A Source is one place that prices come from. A call sends at most one request
// and judges nothing: deadlines, pacing and validation are the Feed's.
type Source interface {
	priceSource
	// Rules fails with NotTrading if the pair is listed but does not trade.
	Rules(ctx context.Context, symbol account.Symbol) (account.PairRules, error)
}

// A priceSource is what the sources of all markets have in common.
type priceSource interface {
	// Info describes the source, without I/O.
	Info() Info
	// Tickers leaves out the pairs that the source does not list. A source that
	// cannot do so fails with NoSuchPair, and is then asked for each pair alone.
	Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]Ticker, error)
	// Depth reads as much of a pair's order book as is reasonable in one request.
	Depth(ctx context.Context, symbol account.Symbol) (Depth, error)
	// Candles reads as much of a stretch of history as one request gives.
	Candles(ctx context.Context, query CandleQuery) (Batch, error)
	// Time reads the source's clock.
	Time(ctx context.Context) (time.Time, error)
}

// A TopReader is a Source that stamps a ticker with its last change, so that a quiet
// pair's looks old. The top of its book then shows whether the prices still hold.
type TopReader interface {
	// Top is Depth for the best level of each side.
	Top(ctx context.Context, symbol account.Symbol) (Depth, error)
}

// An Exchange describes a Source before it has an address.
type Exchange struct {
	// Name is how the settings and the journal spell it, and Title how people do.
	Name, Title string
	// DefaultURL is its public REST host.
	DefaultURL string
	// History is how many candles of one length can be had from it, or 0 for all.
	History int64
	// New returns the source at a base URL, without I/O.
	New func(baseURL string) Source
}

// Info is what never changes about a source.
type Info struct {
	account.Origin
	// BaseURL keeps apart what the cache knows about two servers of one name.
	BaseURL string
	Pace    Pace
}

// A Pace allows Burst requests at once and then one in each interval. The zero
// value sets no limit.
type Pace struct {
	Interval time.Duration
	Burst    int
	// DepthCost and RulesCost are how many requests those two count as, if more than one.
	DepthCost, RulesCost int
	// TopInterval replaces Interval for the top of a book, if that may be asked for more often.
	TopInterval time.Duration
}

// A Toll is what one request takes from a rate limit.
type Toll struct {
	// Limit names a limit that an endpoint has to itself. It is empty for the source's Pace.
	Limit string
	// Cost is the time that the request uses up, and Allowance how much of that may be used at once.
	Cost, Allowance time.Duration
}

// Turns is the toll of a request that counts as n, and as one at least.
func (p Pace) Turns(n int) Toll { return p.toll(time.Duration(max(1, n)) * p.Interval) }

func (p Pace) toll(cost time.Duration) Toll {
	return Toll{Cost: cost, Allowance: time.Duration(p.Burst) * p.Interval}
}

// A Ticker is a pair's best bid and ask as the source wrote them.
type Ticker struct {
	Bid, Ask string
	// Time is zero if the source does not stamp its prices.
	Time time.Time
	// Err is set if this pair's part of the reply is unusable.
	Err error
}

// A Depth is an order book as the source wrote it: prices with their quantities.
type Depth struct {
	Bids, Asks [][2]string
	// Time is zero if the source does not stamp its books.
	Time time.Time
}

// A CandleQuery asks for the candles that open in [From, To). Both are multiples
// of Interval, and From is the earlier.
type CandleQuery struct {
	Symbol   account.Symbol
	Interval time.Duration
	From, To time.Time
	// Now is this machine's time, which is not before To.
	Now time.Time
	// OfMark asks a PerpSource for the candles of the mark, which have no volume.
	OfMark bool

	// forHistory is set by a History, which has its own deadline and no other source to turn to.
	forHistory bool
	// toSettle asks for a perpetual's marks and funding too. From and To are then any whole minutes.
	toSettle bool
}

// A Batch is one reply to a CandleQuery.
type Batch struct {
	// Candles are oldest first. Those outside [Start, End) may be unfinished.
	Candles []account.Candle
	// The reply holds every candle that the source has from Start to End. What
	// lies before Start is asked for again, unless Horizon says that the source
	// keeps nothing older.
	Start, End time.Time
	Horizon    bool
	// Clock is the source's time when it answered, or zero if it did not say.
	Clock time.Time
}

// A Kind of failure decides whether the source is asked again soon.
type Kind int

// Only Down and RateLimited pause a source; the others concern a single pair.
const (
	Down Kind = iota
	RateLimited
	NoSuchPair
	// Unusable means not trading, broken, stale or another coin.
	Unusable
)

// A Failure is why a source gave no answer.
type Failure struct {
	Kind Kind
	// Reason reads well after the source's name and a colon.
	Reason string
	// CutShort is set if the caller's time ran out before any source had used up its own.
	CutShort bool
	// RetryAfter is how long the source asked to be left alone, if it did.
	RetryAfter time.Duration
	// Halted is set if the source said that the pair does not trade.
	Halted bool
	// Lasting is set if the source is Down in a way that waiting does not mend, such as a blocked country.
	Lasting bool
}

func (f *Failure) Error() string { return f.Reason }

// Unlisted returns the failure of a source that does not have the pair.
func Unlisted() *Failure { return &Failure{Kind: NoSuchPair, Reason: "no such pair"} }

// NotTrading returns the failure of a pair that is listed in the given state.
func NotTrading(state string) error {
	if state == "" {
		return unusable("broken reply (the pair has no state)")
	}
	return Halted(fmt.Sprintf("not trading (its state is %q)", Excerpt(state)))
}

// Halted returns the failure of a pair on which no order can fill.
func Halted(reason string) error { return &Failure{Kind: Unusable, Reason: reason, Halted: true} }

// KindOf classifies an error. Whatever is not a Failure counts as Down.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Kind
	}
	return Down
}

// Excerpt makes text from a server short and safe to show in a terminal.
func Excerpt(text string) string {
	const limit = 100
	var kept []rune
	for _, r := range text {
		if len(kept) == limit {
			return string(kept) + "…"
		}
		if unicode.IsSpace(r) {
			r = ' '
		}
		if unicode.IsPrint(r) {
			kept = append(kept, r)
		}
	}
	return strings.TrimSpace(string(kept))
}
