package account

import (
	"slices"
	"time"

	"attest/internal/money"
)

// A Candle sums up the trades of an interval that has finished.
type Candle struct {
	// Time is when the interval opened.
	Time   time.Time    `json:"time"`
	Open   money.Amount `json:"open"`
	High   money.Amount `json:"high"`
	Low    money.Amount `json:"low"`
	Close  money.Amount `json:"close"`
	Volume money.Amount `json:"volume"`
	// NoVolume is set when the source gives none. The candle then counts as traded.
	NoVolume bool `json:"no_volume,omitempty"`
	// OpensSession is set for a stock's first candle of a day.
	OpensSession bool `json:"opens_session,omitempty"`
	// Mark is set in a perpetual's candles for settling, if its venue has the mark's history.
	Mark *MarkCandle `json:"mark,omitempty"`
}

// A MarkCandle is how a perpetual's mark moved during one of its trade candles.
type MarkCandle struct {
	Open  money.Amount `json:"open"`
	High  money.Amount `json:"high"`
	Low   money.Amount `json:"low"`
	Close money.Amount `json:"close"`
}

// A SourcedCandle is a candle and who gave it.
type SourcedCandle struct {
	Candle
	Origin
}

// traded reports whether a candle shows trades. Some sources leave the volume of a real move at zero.
func (c *Candle) traded() bool { return c.NoVolume || c.Volume.IsPositive() || c.High.Above(c.Low) }

// marks returns how the mark moved during a candle. Without a record of its own, it is the price.
func (c *Candle) marks() MarkCandle {
	if c.Mark != nil {
		return *c.Mark
	}
	return MarkCandle{c.Open, c.High, c.Low, c.Close}
}

// A Page is a stretch of one pair's candles, oldest first.
type Page struct {
	Candles []Candle
	// Through is where the next page starts. From the time asked for up to here,
	// a candle that is not in the page is one that the source will never have.
	Through time.Time
	// From is the time asked for. Only settling sets it.
	From time.Time
	// Funding is set in a perpetual's page for settling, oldest first. It has at least each settled
	// rate that falls due one minute, or one candle of a replay, after a time that the page covers.
	Funding []FundingRate
	// Overdue is the time of a funding that was expected in the page, and is no longer waited for.
	Overdue time.Time
	// Actions is set in a stock's page for settling, oldest first. It has at least those
	// whose Time lies after From and no later than Through. Earlier ones may have been missed.
	Actions []CorporateAction
	// Coarse is set if longer candles stand in for minutes that the venue no longer has.
	Coarse bool
	Origin
}

func (p Page) covers(t time.Time) bool { return !t.Before(p.From) && t.Before(p.Through) }

// Since returns the candles that open at or after a time.
func (p Page) Since(from time.Time) []Candle {
	start, _ := slices.BinarySearchFunc(p.Candles, from, func(c Candle, t time.Time) int { return c.Time.Compare(t) })
	return p.Candles[start:]
}
