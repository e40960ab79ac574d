package market

import (
	"context"
	"time"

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
