package market

import (
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A Pair is a symbol to be priced.
type Pair struct {
	Symbol account.Symbol
	// Venue and LastPrice are set for a coin that is pinned: the source that it was
	// traded on, and its last accepted price.
	Venue     string
	LastPrice money.Amount
	// ToFill is set if an order is to fill at the price, so that a halted pair will not do.
	ToFill bool
	// ToSettle is set if a perpetual's candles are to come with their marks and funding, or a stock's with
	// its corporate actions. With ActionsOnly, those are all that is wanted, and the page may cover any length of time.
	ToSettle, ActionsOnly bool
	// WithForecast is set if a perpetual's quote is to come with its next funding.
	WithForecast bool
}

// A Provider is the live Feed, or the recording of a replay account.
type Provider interface {
	Quotes(context.Context, []Pair) account.Prices
	// Candles returns a page of the finished candles that open in [from, to).
	Candles(ctx context.Context, pair Pair, interval time.Duration, from, to time.Time) (account.Page, error)
}

// Pinned is a Provider as one account uses it. Two exchanges may list different
// coins under one ticker, so a coin that the account knows is pinned to its venue and price.
type Pinned struct {
	provider Provider
	pins     map[account.Symbol]Pair
	// These go into every Pair of a perpetual or a stock.
	toSettle, actionsOnly, withForecast bool
}

// NewPinned returns a provider with no coin pinned yet.
func NewPinned(provider Provider) Pinned {
	return Pinned{provider: provider, pins: map[account.Symbol]Pair{}}
}

// ToSettle returns the provider with perpetuals' candles that come with their marks and funding.
func (p Pinned) ToSettle() Pinned {
	p.toSettle = true
	return p
}

// ActionsOnly returns the provider with stocks' pages that have their corporate actions, and no candles.
func (p Pinned) ActionsOnly() Pinned {
	p.toSettle, p.actionsOnly = true, true
	return p
}

// WithForecast returns the provider with perpetuals' quotes that come with their next funding.
func (p Pinned) WithForecast() Pinned {
	p.withForecast = true
	return p
}

// Pin ties a coin to a venue and a price, in place of any earlier pin.
func (p Pinned) Pin(symbol account.Symbol, venue string, price money.Amount) {
	p.pins[symbol] = Pair{Symbol: symbol, Venue: venue, LastPrice: price}
}

// ToFill says that an order is to fill at a coin's price. It comes after any Pin of that coin.
func (p Pinned) ToFill(symbol account.Symbol) {
	pair := p.Pair(symbol)
	pair.ToFill = true
	p.pins[symbol] = pair
}

// Pair returns a symbol with its pin, if it has one.
func (p Pinned) Pair(symbol account.Symbol) Pair {
	pair := p.pins[symbol]
	if pair.Symbol = symbol; symbol.Market() != account.Spot {
		pair.ToSettle, pair.ActionsOnly = p.toSettle, p.actionsOnly
		pair.WithForecast = p.withForecast && symbol.Market() == account.Perps
	}
	return pair
}

// Pairs returns the Pair of each symbol.
func (p Pinned) Pairs(symbols []account.Symbol) []Pair {
	pairs := make([]Pair, len(symbols))
	for i, symbol := range symbols {
		pairs[i] = p.Pair(symbol)
	}
	return pairs
}

// Quotes answers every symbol with a quote, or with the reason that it has none.
func (p Pinned) Quotes(ctx context.Context, symbols []account.Symbol) account.Prices {
	if len(symbols) == 0 {
		return account.Prices{}
	}
	return p.provider.Quotes(ctx, p.Pairs(symbols))
}

// Page returns the first page of the finished candles that open in [from, to).
func (p Pinned) Page(
	ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time,
) (account.Page, error) {
	return p.provider.Candles(ctx, p.Pair(symbol), interval, from, to)
}

// EachPage reads all the finished candles that open in [from, to), page by page.
func (p Pinned) EachPage(
	ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page),
) error {
	for from.Before(to) {
		page, err := p.Page(ctx, symbol, interval, from, to)
		if err != nil || !page.Through.After(from) {
			return err
		}
		use(page)
		from = page.Through
	}
	return nil
}
