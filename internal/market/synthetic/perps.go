package synthetic

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

// Perps is a market.PerpSource that sends nothing. Its books, rules, trade candles and
// faults are set as a Source's are, by coin. A contract is one coin unless it is given a size.
type Perps struct {
	*Source
	traits market.Traits

	// The rest is guarded by the Source's lock.
	tolls       func(market.Request, int) market.Toll
	marks       map[account.Symbol]string
	sizes       map[account.Symbol]money.Amount
	tiers       map[account.Symbol][]account.Tier
	markMinutes map[account.Symbol][]account.Candle // oldest first
	funding     map[account.Symbol][]account.FundingRate
	fundingLag  time.Duration
}

// NewPerps returns a venue that lists no coin yet. Of the traits, it has MarkCandles and Announces.
func NewPerps(name string, now func() time.Time, traits market.Traits) *Perps {
	p := &Perps{
		Source: New(name, now), traits: market.Traits{MarkCandles: traits.MarkCandles, Announces: traits.Announces},
		marks:       map[account.Symbol]string{},
		sizes:       map[account.Symbol]money.Amount{},
		tiers:       map[account.Symbol][]account.Tier{},
		markMinutes: map[account.Symbol][]account.Candle{},
		funding:     map[account.Symbol][]account.FundingRate{},
	}
	p.market = account.Perps
	return p
}

// SetMark gives a coin a mark, which need not be valid. With none, or an empty one, it is the middle of the book.
func (p *Perps) SetMark(coin, mark string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.marks[p.market.Symbol(coin)] = mark
}

// SetContractSize gives the coins in one contract, before the coin's first order. The sizes of its
// books, rules and tiers then count contracts.
func (p *Perps) SetContractSize(coin string, size money.Amount) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sizes[p.market.Symbol(coin)] = size
}

// SetTiers gives a coin its tiers. At first it has one without a bound, of 100 times
// and a maintenance rate of 0.5%. A feed that has read them keeps them for a while.
func (p *Perps) SetTiers(coin string, tiers ...account.Tier) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tiers[p.market.Symbol(coin)] = tiers
}

// AddCandles is the Source's. If the venue has mark candles, each candle also gives it
// one: its Mark or, without that, its own prices.
func (p *Perps) AddCandles(coin string, candles ...account.Candle) {
	trades, marks := slices.Clone(candles), slices.Clone(candles)
	for i, c := range candles {
		if trades[i].Mark, marks[i].Mark = nil, nil; c.Mark != nil {
			m := c.Mark
			marks[i] = account.Candle{Time: c.Time, Open: m.Open, High: m.High, Low: m.Low, Close: m.Close}
		}
	}
	p.Source.AddCandles(coin, trades...)
	p.AddMarkCandles(coin, marks...)
}

// AddMarkCandles gives a coin minutes of the mark alone.
func (p *Perps) AddMarkCandles(coin string, candles ...account.Candle) {
	p.mu.Lock()
	defer p.mu.Unlock()
	symbol := p.market.Symbol(coin)
	p.markMinutes[symbol] = withCandles(p.markMinutes[symbol], candles)
}

// SetTolls gives the requests a real venue's tolls. They count only if its Habits have a pace.
func (p *Perps) SetTolls(tolls func(market.Request, int) market.Toll) { p.tolls = tolls }

// SetTraits replaces the traits, so that the venue is asked as a real one is. With WholeLists, each
// contract also comes with its tiers, as at Hyperliquid. It must come before a feed is made of the venue.
func (p *Perps) SetTraits(traits market.Traits) { p.traits = traits }

// Traits are those that the venue was given, and the reach of its Habits.
func (p *Perps) Traits() market.Traits {
	traits := p.traits
	traits.Reach = p.habits.Reach
	return traits
}

// Toll is one turn of the pace, unless tolls were set.
func (p *Perps) Toll(request market.Request, rows int) market.Toll {
	if p.tolls != nil {
		return p.tolls(request, rows)
	}
	return p.habits.Pace.Turns(1)
}

// Contracts describes a coin with the rules that were set.
func (p *Perps) Contracts(ctx context.Context, symbol account.Symbol) (map[account.Symbol]market.Contract, error) {
	if _, err := p.receive(ctx, Rules, 0); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	contracts := map[account.Symbol]market.Contract{}
	for _, symbol := range p.listedOf(symbol) {
		contract := market.Contract{Listed: symbol, Size: money.Int(1)}
		contract.Rules, contract.Err = p.rulesOf(symbol)
		if size, isSet := p.sizes[symbol]; isSet {
			contract.Size = size
		}
		if p.traits.WholeLists {
			contract.Tiers = p.tiersOf(symbol)
		}
		contracts[symbol] = contract
	}
	return contracts, nil
}

// listedOf returns those of some coins that have a book or, with WholeLists, all that have one.
func (p *Perps) listedOf(asked ...account.Symbol) (listed []account.Symbol) {
	for symbol := range p.books {
		if p.traits.WholeLists || slices.Contains(asked, symbol) {
			listed = append(listed, symbol)
		}
	}
	return listed
}

// Marks returns the marks of the coins that have a book.
func (p *Perps) Marks(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Mark, error) {
	now, err := p.receive(ctx, Marks, 0)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	marks := make(map[account.Symbol]market.Mark, len(symbols))
	for _, symbol := range p.listedOf(symbols...) {
		mark := market.Mark{Price: p.marks[symbol], Time: now.Add(-p.age)}
		if mark.Price == "" {
			mark.Price = middle(p.books[symbol])
		}
		marks[symbol] = mark
	}
	return marks, nil
}

func middle(book market.Depth) string {
	bid, _ := money.Parse(best(book.Bids)) // A broken book is refused before its mark is looked at.
	ask, _ := money.Parse(best(book.Asks))
	return bid.Add(ask).Mul(money.New(5, -1)).String()
}

// Tiers returns the tiers that were set.
func (p *Perps) Tiers(ctx context.Context, symbol account.Symbol) ([]account.Tier, error) {
	if _, err := p.receive(ctx, Tiers, 0); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tiersOf(symbol), nil
}

func (p *Perps) tiersOf(symbol account.Symbol) []account.Tier {
	if tiers, set := p.tiers[symbol]; set {
		return tiers
	}
	return []account.Tier{{MaxLeverage: money.Int(100), Maintenance: account.Maintenance{Rate: money.New(5, -3)}}}
}

// Candles returns those of the trades or of the mark.
func (p *Perps) Candles(ctx context.Context, query market.CandleQuery) (market.Batch, error) {
	if query.OfMark {
		return p.candlesOf(ctx, MarkCandles, p.markMinutes, query)
	}
	return p.Source.Candles(ctx, query)
}
