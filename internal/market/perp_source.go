package market

import (
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A PerpSource is a venue of perpetuals. As with a Source, a call is one request and judges
// nothing. Symbols, prices and sizes are the venue's own, and the Feed turns them into coins.
type PerpSource interface {
	priceSource
	// Traits and Toll describe the venue, without I/O. Rows is how many the reply may have.
	Traits() Traits
	Toll(request Request, rows int) Toll
	// Contracts describes a perpetual, if it is listed, by attest's symbol. It may describe others too.
	Contracts(ctx context.Context, symbol account.Symbol) (map[account.Symbol]Contract, error)
	// Marks is to mark prices what Tickers is to bids and asks.
	Marks(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]Mark, error)
	// Tiers is asked only about a Contract that came without them.
	Tiers(ctx context.Context, symbol account.Symbol) ([]account.Tier, error)
	// Schedule reads what the venue says of the coming funding.
	Schedule(ctx context.Context, symbol account.Symbol) (Schedule, error)
	// Funding reads as many of the rates that were settled in [from, to) as one request gives.
	Funding(ctx context.Context, symbol account.Symbol, from, to time.Time) (FundingBatch, error)
}

// A PerpExchange describes a PerpSource before it has an address.
type PerpExchange struct {
	Name, Title, DefaultURL string
	// New returns the source at a base URL, without I/O.
	New func(baseURL string) PerpSource
}

// Traits are the ways in which venues of perpetuals differ.
type Traits struct {
	// MarkCandles is set if the venue has the mark's history.
	MarkCandles bool
	// Announces is set if the times in its Schedule are the venue's own word.
	Announces bool
	// Bundles is set if it lists some coins under other names, so that a Contract comes before any other request.
	Bundles bool
	// WholeLists is set if Contracts and Marks always answer for every perpetual.
	WholeLists bool
	// SingleTickers is set if Tickers takes one symbol at a time.
	SingleTickers bool
	// Reach is how many of the latest candles of one length it keeps, or 0 for all.
	Reach int64
}

// A Request is a kind of question whose Toll a venue of perpetuals states.
type Request int

// Tickers, books and contracts are paid for as the source's Pace says.
const (
	ForMarks Request = iota
	ForTiers
	ForSchedule
	ForFunding
	ForCandles
	ForMarkCandles
)

// A Mark is a mark price as the source wrote it.
type Mark struct {
	Price string
	// Time is zero if the source does not stamp its marks.
	Time time.Time
	// Err is set if this perpetual's part of the reply is unusable.
	Err error
}

// A Schedule is what a venue says of a perpetual's funding at one moment.
type Schedule struct {
	// Next has the coming time and the forecast of its rate.
	Next account.FundingRate
	// Following is the time after Next, and Last the one before it. Either is zero if it is not stated.
	Following, Last time.Time
	// LastRate is set once the rate of Last is final.
	LastRate *money.Amount
}

// A FundingBatch is one reply about settled rates. It holds all those of [Start, End), in any order.
type FundingBatch struct {
	Rates      []account.FundingRate
	Start, End time.Time
}
