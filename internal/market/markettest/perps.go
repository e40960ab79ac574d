package markettest

import (
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A Perp is a perpetual as both venues list it. Its prices and sizes are for single coins,
// and each venue writes them in its own units.
type Perp struct {
	Bid, Ask, Mark string
	// Depth is the coins on each side of the book, or very many if it is empty.
	Depth string
	// ContractSize is the coins in one of OKX's contracts, or 0.01 if it is empty.
	ContractSize string
	// Bundled has Hyperliquid list it by the thousand.
	Bundled bool
	// Halted is suspended at OKX and delisted at Hyperliquid.
	Halted bool
	// Minutes are the trade candles and MarkMinutes those of the mark, oldest first.
	Minutes, MarkMinutes []account.Candle
	// Funding is oldest first. Each rate is a forecast until its time, and in the history FundingLag after it.
	Funding    []account.FundingRate
	FundingLag time.Duration
}

// SetPerp lists a perpetual, in place of any of the same coin. At OKX it has two tiers: 100 times
// with a maintenance rate of 0.4% up to 100,000 contracts, and 50 times with 1% up to 1e12.
// At Hyperliquid they are 40 times up to a notional of 1,000,000, and 20 times beyond.
func (e *Exchange) SetPerp(coin string, perp Perp) { e.locked(func() { e.perps[coin] = perp }) }

// ChangePerp edits a perpetual that is listed. It may replace the slices, but not change them.
func (e *Exchange) ChangePerp(coin string, edit func(*Perp)) {
	e.locked(func() {
		perp := e.perps[coin]
		edit(&perp)
		e.perps[coin] = perp
	})
}

// published returns the rates in the history from one millisecond to another, both included.
func (p Perp) published(now time.Time, from, to int64) []account.FundingRate {
	return slices.DeleteFunc(slices.Clone(p.Funding), func(f account.FundingRate) bool {
		return f.Time.Add(p.FundingLag).After(now) || f.Time.UnixMilli() < from || f.Time.UnixMilli() > to
	})
}

// around returns the last rate that has fallen due, if any, and the next. With none to come,
// that is a zero at a far hour.
func (p Perp) around(now time.Time) (last, next account.FundingRate) {
	for _, f := range p.Funding {
		if f.Time.After(now) {
			return last, f
		}
		last = f
	}
	return last, account.FundingRate{Time: now.Truncate(time.Hour).Add(8 * time.Hour)}
}

// per writes a number in units of another. Text that is no number stays as it is.
func per(text, unit string) string {
	number, err := money.Parse(text)
	if err != nil {
		return text
	}
	return number.DivDown(money.MustParse(unit), money.MaxDecimals).String()
}
