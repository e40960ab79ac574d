package account

import (
	"cmp"
	"maps"
	"time"
)

// Progress is all that settling has learnt and not yet turned into events. A ledger keeps
// it between calls, so that no request to an exchange has to be made twice.
type Progress struct {
	Coins map[Symbol]CoinProgress `json:"coins,omitempty"`
	// Aside holds the coins whose candles cannot be had. The others do not wait for them.
	Aside map[Symbol]Trouble `json:"aside,omitempty"`
	// Opens and Midnight are the prices found so far for the next fill's measurement.
	Opens    PastPrices `json:"opens,omitzero"`
	Midnight PastPrices `json:"midnight,omitzero"`
}

// IsZero reports whether there is nothing to store.
func (p Progress) IsZero() bool {
	return len(p.Coins) == 0 && len(p.Aside) == 0 && p.Opens.Time.IsZero() && p.Midnight.Time.IsZero()
}

// A Trouble is why a coin's candles cannot be had.
type Trouble struct {
	Reason string `json:"reason"`
	// Unlisted is set if no source has the coin at all.
	Unlisted bool `json:"unlisted,omitempty"`
}

// CoinProgress is how far one coin has come.
type CoinProgress struct {
	// Through is where settling resumes. No earlier candle has anything left to do.
	Through time.Time `json:"through"`
	// Due is the candle that comes next, if it may bring a fill. It waits until the other coins have come as far.
	Due *SourcedCandle `json:"due,omitempty"`
	// Funding is the funding that comes next, after any Due. Both have their turn at Through.
	Funding *FundingRate `json:"funding,omitempty"`
	// Action is a stock's split or dividend, and Lapse is set if day orders end. Their turn is just before their time.
	Action *CorporateAction `json:"action,omitempty"`
	Lapse  bool             `json:"lapse,omitempty"`
	// IsLate is set if settling had passed the Action's time before the source reported it.
	IsLate bool `json:"late,omitempty"`
	// MinutesUntil is the end of an hour that may have reached an order, and so has to be read by the minute.
	MinutesUntil time.Time `json:"minutes_until,omitzero"`
}

// IsDue reports whether the coin has come to something that waits for its turn.
func (c CoinProgress) IsDue() bool {
	return c.Due != nil || c.Funding != nil || c.Action != nil || c.Lapse
}

// NextMinute is when the first live candle opens that the coin has yet to see.
func (c CoinProgress) NextMinute() time.Time {
	return c.Through.Add(time.Minute - 1).Truncate(time.Minute)
}

// ProgressFrom returns the progress with an item for each coin that is Watched, and for no other.
// Nothing matters to a coin before its oldest order or its position's last change, or before settled.
func (s State) ProgressFrom(p Progress, settled time.Time) Progress {
	oldest := map[Symbol]time.Time{}
	for _, symbol := range s.changingPositions() {
		oldest[symbol] = s.watchesFrom(s.Positions[symbol])
	}
	for i := range s.Open {
		r := &s.Open[i]
		if from, seen := oldest[r.Symbol]; !seen || r.watchesFrom().Before(from) {
			oldest[r.Symbol] = r.watchesFrom()
		}
	}
	coins := make(map[Symbol]CoinProgress, len(oldest))
	for symbol, from := range oldest {
		coins[symbol] = p.Coins[symbol]
		if from = latest(from, settled); from.After(coins[symbol].Through) {
			coins[symbol] = CoinProgress{Through: from}
		}
	}
	p.Coins = coins
	return p
}

// watchesFrom is the first time that matters to a position. For a perpetual's, that is the candle
// under way, since a funding has its turn with the candle that closes at its time.
func (s State) watchesFrom(held Position) time.Time {
	switch {
	case s.Market == Stocks:
		return held.Since
	case s.Replay == nil:
		return cmp.Or(held.Earlier.From, held.Since).Truncate(time.Minute)
	}
	return held.Since.Add(time.Millisecond - s.CandleLength())
}

// watchesFrom is the first time that matters to an order. A trailing stop follows
// even the candles that can no longer fill it, and a split may come between an order's prices and its placing.
func (r *Resting) watchesFrom() time.Time {
	from := r.From
	if r.Trails() && r.Placed.Before(from) {
		from = r.Placed
	}
	if !r.PricedAt.IsZero() && r.PricedAt.Before(from) {
		from = r.PricedAt
	}
	return from
}

// Through is the time that every coin has come to. It is zero if there is none.
func (p Progress) Through() (through time.Time) {
	for _, coin := range p.Coins {
		if through.IsZero() || coin.Through.Before(through) {
			through = coin.Through
		}
	}
	return through
}

// Passed returns the progress with a coin's candles seen up to a time, unless it is further already.
func (p Progress) Passed(symbol Symbol, through time.Time) Progress {
	if through.After(p.Coins[symbol].Through) {
		coins := map[Symbol]CoinProgress{}
		maps.Copy(coins, p.Coins)
		coins[symbol], p.Coins = CoinProgress{Through: through}, coins
	}
	return p
}
