package replay

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/replay/candlefile"
)

// longestFundingInterval is the longest that the venues use.
const longestFundingInterval = 8 * time.Hour

// fundingKey is the name under which a recording keeps a pair's funding, in blocks beside those of its candles.
func fundingKey(symbol account.Symbol) account.Symbol { return symbol + "/funding" }

// fundingIn returns the rates that fall due in [from, to), which must not reach past the clock.
func (f Feed) fundingIn(
	ctx context.Context, symbol account.Symbol, from, to time.Time,
) (rates []account.FundingRate, err error) {
	err = f.scanFunding(ctx, symbol, from, func(rate account.FundingRate) bool {
		if rate.Time.Before(to) {
			rates = append(rates, rate)
		}
		return rate.Time.Before(to)
	})
	return rates, err
}

// forecast returns the time of the next funding with the rate of the last, since its own lies past the clock.
// It is nil unless there is a next, and a last within a day.
func (f Feed) forecast(ctx context.Context, symbol account.Symbol) (next *account.FundingRate, err error) {
	var last account.FundingRate
	err = f.scanFunding(ctx, symbol, f.Now.Add(-24*time.Hour), func(rate account.FundingRate) bool {
		if !rate.Time.After(f.Now) {
			last = rate
			return true
		}
		if !last.Time.IsZero() {
			next = &account.FundingRate{Time: rate.Time, Rate: last.Rate}
		}
		return false
	})
	return next, err
}

// scanFunding visits a pair's rates from a time on, while visit returns true. It does not stop at the clock.
func (f Feed) scanFunding(
	ctx context.Context, symbol account.Symbol, from time.Time, visit func(account.FundingRate) bool,
) error {
	if slices.Contains(f.Unfunded, symbol) {
		return nil
	}
	s, err := f.seriesOf(ctx, symbol)
	if err != nil {
		return err
	}
	var rate, mark candlefile.Number
	numbers, since := []*candlefile.Number{&rate, &mark}, from.Add(-s.shift)
	return scanBlocks(ctx, f.Ledger, s.recording, fundingKey(s.Real), since, numbers, func(due int64) bool {
		return visit(account.FundingRate{Time: s.shownTime(due), Rate: rate.Amount(), Mark: s.shownPrice(mark)})
	})
}

// FundingGaps lists the stretches of a period in which a pair's funding files seem to lack rates.
func (f Feed) FundingGaps(ctx context.Context, symbol account.Symbol, within Period) (gaps []Period, err error) {
	var times []time.Time
	err = f.scanFunding(ctx, symbol, time.Unix(0, 0), func(rate account.FundingRate) bool {
		times = append(times, rate.Time)
		return true
	})
	if err != nil || times == nil {
		return nil, err
	}
	// step is the time from the ith rate to the next. Outside the files, the longest is taken.
	step := func(i int) time.Duration {
		if i < 0 || i+1 >= len(times) {
			return longestFundingInterval
		}
		return times[i+1].Sub(times[i])
	}
	add := func(from, to time.Time) {
		if gap := (Period{from, to}).Clip(within); gap.From.Before(gap.To) {
			gaps = append(gaps, gap)
		}
	}
	last := len(times) - 1
	if times[0].Sub(within.From) > min(step(0), longestFundingInterval) {
		add(within.From, times[0])
	}
	for i := range last {
		// A venue that changes its interval keeps the new one for a while.
		if step(i) > min(max(step(i-1), step(i+1)), longestFundingInterval) {
			add(times[i], times[i+1])
		}
	}
	// Files of the same month as the candles lack the rate at its very end, which no one should be warned of.
	if within.To.Sub(times[last]) > min(step(last-1), longestFundingInterval) {
		add(times[last], within.To)
	}
	return gaps, nil
}
