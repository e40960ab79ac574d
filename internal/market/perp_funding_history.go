package market

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
)

// fundingLookBack reaches two rates back, to show the interval.
const fundingLookBack = 17 * time.Hour

// rates reads every rate that was settled in [from, to), oldest first, and those that come
// with them from a little earlier.
func (v *venue) rates(
	ctx context.Context, symbol account.Symbol, from, to time.Time,
) (rates []account.FundingRate, err error) {
	if err := v.learnName(ctx, symbol, func() {}); err != nil {
		return nil, err
	}
	for start, end := from.Add(-fundingLookBack), to; start.Before(end) && end.After(from); {
		batch, err := v.fundingBatch(ctx, symbol, start, end)
		if err != nil {
			return nil, err
		}
		rates = append(rates, batch.Rates...)
		switch {
		case batch.Start.After(start) && batch.Start.Before(end):
			end = batch.Start
		case batch.End.After(start) && batch.End.Before(end):
			start = batch.End
		default:
			start = end
		}
	}
	slices.SortStableFunc(rates, func(a, b account.FundingRate) int { return a.Time.Compare(b.Time) })
	return slices.CompactFunc(rates, func(a, b account.FundingRate) bool { return a.Time.Equal(b.Time) }), nil
}

// fundingBatch makes one request, and keeps the rates that were asked for.
func (v *venue) fundingBatch(
	ctx context.Context, symbol account.Symbol, from, to time.Time,
) (batch FundingBatch, err error) {
	likelyRows := int(to.Sub(from) / time.Hour)
	err = v.sendSpare(ctx, v.perps.Toll(ForFunding, likelyRows), func(ctx context.Context) (err error) {
		batch, err = v.perps.Funding(ctx, v.contract(symbol).Listed, from, to)
		return err
	})
	if err != nil {
		return FundingBatch{}, err
	}
	batch.Rates = slices.DeleteFunc(batch.Rates, func(r account.FundingRate) bool {
		return r.Time.Before(from) || !r.Time.Before(to)
	})
	for i, r := range batch.Rates {
		if !isRate(r.Rate) {
			return FundingBatch{}, unusable("broken funding (%s at %s is not a rate)",
				Excerpt(r.Rate.String()), Stamp(r.Time))
		}
		batch.Rates[i].Time = fundingTime(r.Time)
	}
	return batch, nil
}

// fundingTime drops the milliseconds by which a venue stamps a funding late.
func fundingTime(stamp time.Time) time.Time { return stamp.UTC().Truncate(time.Minute) }
