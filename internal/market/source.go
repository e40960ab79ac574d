// Package market turns a list of exchanges into prices that can be trusted. It
// reads symbols, asks the sources in order, refuses bad quotes, and shares what
// it learns with other processes through a disposable cache.
package market

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"attest/internal/account"
)

// A Source is one place that prices come from. A call sends at most one request
// and judges nothing: deadlines, pacing and validation are the Feed's.
type Source interface {
	// Info describes the source, without I/O.
	Info() Info
	// Tickers leaves out the pairs that the source does not list. A source that
	// cannot do so fails with NoSuchPair, and is then asked for each pair alone.
	Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]Ticker, error)
	// Time reads the source's clock.
	Time(ctx context.Context) (time.Time, error)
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
}

// A Ticker is a pair's best bid and ask as the source wrote them.
type Ticker struct {
	Bid, Ask string
	// Time is zero if the source does not stamp its prices.
	Time time.Time
	// Err is set if this pair's part of the reply is unusable.
	Err error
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
	// RetryAfter is how long the source asked to be left alone, if it did.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Reason }

// Unlisted returns the failure of a source that does not have the pair.
func Unlisted() *Failure { return &Failure{Kind: NoSuchPair, Reason: "no such pair"} }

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
