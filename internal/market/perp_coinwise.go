package market

import (
	"context"

	"attest/internal/account"
)

// coinwise makes a Source of a venue's PerpSource: it takes attest's symbols, and counts in single coins.
type coinwise struct {
	PerpSource
	venue *venue
}

// byListedName asks about some perpetuals under the venue's names, and converts each answer.
func byListedName[V any](
	v *venue, symbols []account.Symbol,
	ask func(listed []account.Symbol) (map[account.Symbol]V, error), convert func(Contract, V) V,
) (map[account.Symbol]V, error) {
	contracts, names := make([]Contract, len(symbols)), make([]account.Symbol, len(symbols))
	for i, symbol := range symbols {
		contracts[i] = v.contract(symbol)
		names[i] = contracts[i].Listed
	}
	listed, err := ask(names)
	converted := make(map[account.Symbol]V, len(symbols))
	for i, symbol := range symbols {
		if value, found := listed[names[i]]; found {
			converted[symbol] = convert(contracts[i], value)
		}
	}
	return converted, err
}

func (s coinwise) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]Ticker, error) {
	ask := func(listed []account.Symbol) (map[account.Symbol]Ticker, error) {
		return s.PerpSource.Tickers(ctx, listed)
	}
	return byListedName(s.venue, symbols, ask, func(c Contract, ticker Ticker) Ticker {
		ticker.Bid, ticker.Ask = c.price(ticker.Bid), c.price(ticker.Ask)
		return ticker
	})
}

// Depth comes after Rules, which has learnt the contract's size.
func (s coinwise) Depth(ctx context.Context, symbol account.Symbol) (Depth, error) {
	contract := s.venue.contract(symbol)
	if !contract.isSound() {
		return Depth{}, unusable("the contract's size is not known")
	}
	depth, err := s.PerpSource.Depth(ctx, contract.Listed)
	return contract.depth(depth), err
}

func (s coinwise) Rules(ctx context.Context, symbol account.Symbol) (account.PairRules, error) {
	contracts, err := s.Contracts(ctx, symbol)
	if err != nil {
		return account.PairRules{}, err
	}
	contract, err := s.venue.keepContract(symbol, contracts)
	if err != nil {
		return account.PairRules{}, err
	}
	return contract.rules(), contract.Err
}

func (s coinwise) Candles(ctx context.Context, query CandleQuery) (Batch, error) {
	contract := s.venue.contract(query.Symbol)
	query.Symbol = contract.Listed
	batch, err := s.PerpSource.Candles(ctx, query)
	if contract.Zeros != 0 {
		for i, candle := range batch.Candles {
			batch.Candles[i] = contract.candle(candle)
		}
	}
	return batch, err
}
