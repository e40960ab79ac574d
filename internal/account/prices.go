package account

import (
	"slices"
	"time"

	"attest/internal/money"
)

// An Origin says who gave a price.
type Origin struct {
	Source string `json:"source"`
	Host   string `json:"host"`
	// Unofficial is set when the host is not the exchange's own.
	Unofficial bool `json:"unofficial,omitempty"`
}

// A Quote is the best bid and ask of one pair at one moment.
type Quote struct {
	Bid money.Amount `json:"bid"`
	Ask money.Amount `json:"ask"`
	// Mark is a perpetual's mark price. It is zero if the quote is from another venue than its position's.
	Mark money.Amount `json:"mark,omitzero"`
	// Time is when the quote's age starts to run.
	Time time.Time `json:"time"`
	Origin
	// Warning is set for a price that has jumped, and that no other source could confirm.
	Warning string `json:"-"`
	// Basis is set if the bid and ask are only a stock's last price.
	Basis PriceBasis `json:"basis,omitempty"`
	// Flaw says what was wrong with the bid and ask that a last trade stands in for.
	Flaw string `json:"-"`
	// Actions are a live stock's recent splits and dividends, which its price is from after.
	Actions []CorporateAction `json:"-"`
	// Tiers are set if an order of a perpetual is to fill at the quote.
	Tiers []Tier `json:"-"`
	// Funding is the forecast of a perpetual's next funding, if that was asked for and could be had.
	Funding *FundingRate `json:"-"`
}

// Prices is what the market answered: for each symbol asked, a quote or the
// reason why there is none.
type Prices struct {
	Quotes  map[Symbol]Quote
	Missing map[Symbol]string
	// Unlisted holds those of Missing that no source lists.
	Unlisted []Symbol
	// Lasting is set if some are Missing for a reason that only the owner can mend, such as a key.
	Lasting bool
	// MarkOnly lists the coins whose quotes value a position but fill no resting order: no source is
	// trading them, or their orders have candles to go through first.
	MarkOnly []Symbol
	// Book is that of the coin being ordered, if the fill model walks one.
	Book *Book
	// Midnight holds the last closes before the day began, while its start is yet to be recorded.
	Midnight PastPrices
	// Unsettled lists those of MarkOnly whose orders the candles may have filled already.
	Unsettled []Symbol
	// Premature is set if the account cannot be measured until later calls have looked more up.
	Premature bool
}

// A Level is a quantity on offer at one price.
type Level struct {
	Price    money.Amount `json:"price"`
	Quantity money.Amount `json:"quantity"`
}

// A Book is one pair's order book, best prices first. Its Quote is its top.
type Book struct {
	Quote
	Bids, Asks []Level
	Rules      PairRules
}

// PairRules are an exchange's steps and minimums. A zero means that it has none.
type PairRules struct {
	Tick        money.Amount `json:"tick,omitzero"`
	Lot         money.Amount `json:"lot,omitzero"`
	MinQuantity money.Amount `json:"min_quantity,omitzero"`
	MinNotional money.Amount `json:"min_notional,omitzero"`
}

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
