package synthetic

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// AddFunding gives a coin rates, in any order, each replacing any of the same time. The
// next one to come is the forecast, and each is settled once the clock has reached its time.
func (p *Perps) AddFunding(coin string, rates ...account.FundingRate) {
	p.mu.Lock()
	defer p.mu.Unlock()
	symbol := p.market.Symbol(coin)
	for _, rate := range rates {
		rate = account.FundingRate{Time: rate.Time, Rate: rate.Rate}
		if i, found := searchRates(p.funding[symbol], rate.Time); found {
			p.funding[symbol][i] = rate
		} else {
			p.funding[symbol] = slices.Insert(p.funding[symbol], i, rate)
		}
	}
}

// SetFundingLag keeps each settled rate out of the history for that long.
func (p *Perps) SetFundingLag(lag time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fundingLag = lag
}

// Schedule states the times on either side of now. With no rate to come, the next is a zero in a year.
func (p *Perps) Schedule(ctx context.Context, symbol account.Symbol) (market.Schedule, error) {
	now, err := p.receive(ctx, Schedule, 0)
	if err != nil {
		return market.Schedule{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	rates := p.funding[symbol]
	next, _ := searchRates(rates, now.Add(time.Nanosecond))
	schedule := market.Schedule{Next: account.FundingRate{Time: now.AddDate(1, 0, 0).Truncate(time.Hour)}}
	if next < len(rates) {
		schedule.Next = rates[next]
	}
	if next > 0 {
		schedule.Last = rates[next-1].Time
	}
	return schedule, nil
}

// Funding returns the rates that were asked for and have been published.
func (p *Perps) Funding(ctx context.Context, symbol account.Symbol, from, to time.Time) (market.FundingBatch, error) {
	now, err := p.receive(ctx, Funding, int(to.Sub(from)/time.Hour))
	if err != nil {
		return market.FundingBatch{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	rates := p.funding[symbol]
	first, _ := searchRates(rates, from)
	end, _ := searchRates(rates, market.Earliest(to, now.Add(time.Nanosecond-p.fundingLag)))
	return market.FundingBatch{Rates: slices.Clone(rates[first:max(first, end)]), Start: from, End: to}, nil
}

func searchRates(rates []account.FundingRate, at time.Time) (int, bool) {
	return slices.BinarySearchFunc(rates, at, func(r account.FundingRate, t time.Time) int { return r.Time.Compare(t) })
}
