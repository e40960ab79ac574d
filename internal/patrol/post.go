package patrol

import (
	"math/rand/v2"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/desk"
	"attest/internal/market"
)

// longestRest keeps an account's progress inside the recent candles that a feed shares, so that
// catching up costs the exchange no request.
const longestRest = time.Hour

// A post is what the patrol remembers of an account between visits.
type post struct {
	name string
	// head is the account's as the last visit left it.
	head    string
	visited time.Time
	// restsUntil is zero if only a change to its books can give the account something to settle.
	restsUntil time.Time
	watches    []watch

	hasChanged, isReached, isBeingVisited bool
	// trouble is what went wrong at the last visit, if anything.
	trouble string
}

// A watch is one coin of a resting account.
type watch struct {
	feed   *market.Feed
	pair   market.Pair
	bounds account.Bounds
	// candlesFrom is where the candles that are yet to be looked at begin. It is zero if none matter.
	candlesFrom time.Time
}

// lane says whether the account is due for a visit, and why.
func (p *post) lane(now time.Time) (_ lane, isDue bool) {
	switch {
	case p.isBeingVisited:
		return 0, false
	case p.trouble != "":
		return troubledLane, true
	case p.isReached:
		return reachedLane, true
	case p.hasChanged:
		return changedLane, true
	}
	clockWentBack := now.Before(p.visited)
	return routineLane, !p.restsUntil.IsZero() && (!now.Before(p.restsUntil) || clockWentBack)
}

// rest notes what would end the calm of books that have just been settled.
func (p *post) rest(d desk.Desk, books desk.Books, calm account.Calm) {
	p.head = books.Head
	if !d.NeedsWatching(books.State) {
		return
	}
	// Chance spreads out the accounts that were first visited together.
	routine := p.visited.Add(longestRest - rand.N(longestRest/2)) //nolint:gosec // It guards nothing.
	p.restsUntil = market.Latest(p.visited, market.Earliest(routine, calm.Until))

	pinned, progress := d.Market(books), books.Progress().Coins
	for symbol, bounds := range calm.Coins {
		w := watch{feed: d.Feed, pair: pinned.Pair(symbol), bounds: bounds}
		isOrdered := slices.ContainsFunc(books.State.Open, func(r account.Resting) bool { return r.Symbol == symbol })
		if isOrdered || books.State.Market == account.Perps {
			w.candlesFrom = progress[symbol].Through
		}
		p.watches = append(p.watches, w)
	}
}
