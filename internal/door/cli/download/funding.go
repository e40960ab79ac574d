package download

import (
	"context"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// longestFundingInterval is the longest time between two rates that is no sign of missing ones.
const longestFundingInterval = 8 * time.Hour

// SaveFunding writes the rates for the candles that Run brought, or that their file has,
// from the same source. It returns how many the file then holds.
func (d *Download) SaveFunding(ctx context.Context, f *FundingFile) (int, error) {
	if d.Last.IsZero() {
		return len(f.rates), nil
	}
	end := d.Last.Add(d.interval)
	c := &cursor{source: d.Result.Source, next: d.first, fundingThrough: end}
	for !c.next.IsZero() {
		if err := d.advance(ctx, c); err != nil {
			return 0, err
		}
		if c.failed {
			return 0, &Stopped{Reason: fmt.Sprintf("The candles were downloaded, but not their funding (%s). "+
				"Run the same command again later.", c.outcome())}
		}
	}
	if err := f.save(c.rates, d.continues); err != nil {
		return 0, err
	}
	d.warnOfMissingRates(f.rates, end)
	return len(f.rates), nil
}

func (d *Download) warnOfMissingRates(rates []account.FundingRate, end time.Time) {
	last := d.first
	for _, rate := range append(rates, account.FundingRate{Time: end}) {
		if market.Earliest(rate.Time, end).Sub(last) > longestFundingInterval {
			d.warn("%s has no funding rates between %s and %s, so a replay pays none then. OKX keeps three months "+
				"of them.", d.Result.Source, market.Stamp(last), market.Stamp(rate.Time))
			return
		}
		last = market.Latest(last, rate.Time)
	}
}
