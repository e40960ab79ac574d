package account

import (
	"cmp"
	"fmt"
	"maps"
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

// A PriceBasis says what stands in for a stock's bid and ask. Such a quote marks a position, but fills nothing.
type PriceBasis string

const (
	// LastClose is the close of the last session. In a replay it lasts until the next one's first candle has closed.
	LastClose PriceBasis = "last_close"
	// LastTrade is for a stock that has no good bid and ask while the market is open.
	LastTrade PriceBasis = "last_trade"
)

// Asked reports whether the market was asked for a symbol, whatever it said.
func (p Prices) Asked(symbol Symbol) bool {
	_, quoted := p.Quotes[symbol]
	_, missing := p.Missing[symbol]
	return quoted || missing
}

// Warnings lists those that the quotes carry, in alphabetical order.
func (p Prices) Warnings() (warnings []string) {
	for _, quote := range p.Quotes {
		if quote.Warning != "" {
			warnings = append(warnings, quote.Warning)
		}
	}
	slices.Sort(warnings)
	return warnings
}

// Why gives the reason that a symbol has no quote, or no mark.
func (p Prices) Why(symbol Symbol) string {
	if quote, quoted := p.Quotes[symbol]; quote.Basis == LastTrade {
		return quote.Source + ": " + cmp.Or(quote.Flaw, "it has a last trade, but no bid and ask to fill at")
	} else if quoted {
		return "only " + quote.Source + " answers, and a position is marked by the venue that opened it"
	}
	if reason, asked := p.Missing[symbol]; asked {
		return reason
	}
	return "it was bought while prices were being fetched"
}

// Live returns the prices with every quote that is too old now counted as missing.
func (p Prices) Live(now time.Time, maxAge time.Duration) Prices {
	live := p
	live.Quotes, live.Missing = make(map[Symbol]Quote, len(p.Quotes)), map[Symbol]string{}
	maps.Copy(live.Missing, p.Missing)
	for symbol, quote := range p.Quotes {
		if age := now.Sub(quote.Time).Abs(); age > maxAge {
			live.Missing[symbol] = fmt.Sprintf("%s: the quote was %s old by the time it was used (limit %s)",
				quote.Source, age.Round(time.Millisecond), maxAge)
		} else {
			live.Quotes[symbol] = quote
		}
	}
	return live
}

// quotesWithout returns the quotes of all but some coins.
func (p Prices) quotesWithout(coins []Symbol) map[Symbol]Quote {
	quotes := maps.Clone(p.Quotes)
	for _, symbol := range coins {
		delete(quotes, symbol)
	}
	return quotes
}
