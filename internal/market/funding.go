package market

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"attest/internal/account"
)

const (
	// fundingWait is how long a rate that is due holds up settling. After that it counts as never coming.
	fundingWait = 10 * time.Minute
	// fundingLookBack reaches two rates back, to show the interval.
	fundingLookBack = 17 * time.Hour
	// lullFor is how long a venue's word on its next funding may spare a request.
	lullFor = 15 * time.Minute
)

// A lull is the time between two of a contract's fundings, which has none itself.
type lull struct {
	span
	After time.Time `json:"after"`
	Until time.Time `json:"until"`
}

func (l lull) holds(from, end, now time.Time) bool {
	return l.covers(now) && !from.Before(l.After) && end.Before(l.Until)
}

// settledFunding has every rate that falls due after the start of a query, up to and including through.
type settledFunding struct {
	rates   []account.FundingRate
	through time.Time
	// wait says why through is earlier than was asked for, if it is.
	wait error
}

// fundingToSettle reads the rates that fell due after the start of a query, up to and including end.
//
// A venue can change its interval without notice, so its history is read even when nothing
// is expected. Only when its rate limit runs short, or the request fails, is a lull relied on.
func (v *venue) fundingToSettle(ctx context.Context, query CandleQuery, end time.Time) (settledFunding, error) {
	known := v.cache.contract(v.key, query.Symbol).lull
	nothingDue := known.holds(query.From, end, query.Now)
	if nothingDue && v.isBusy(v.perps.Toll(ForFunding, 0)) {
		return settledFunding{through: end}, nil
	}
	isLate := query.Now.Sub(end) < fundingWait
	var schedule Schedule
	var group sync.WaitGroup
	if isLate && v.Announces {
		group.Go(func() { schedule = v.schedule(ctx, query.Symbol) })
	}
	rates, err := v.rates(ctx, query.Symbol, query.From.Add(time.Minute), end.Add(time.Minute))
	group.Wait()
	if err != nil {
		if nothingDue || schedule.lull(query.Now).holds(query.From, end, query.Now) {
			return settledFunding{through: end}, nil
		}
		return settledFunding{}, fmt.Errorf("for the funding rates: %w", err)
	}
	if !isLate {
		return settledFunding{rates: rates, through: end}, nil
	}

	rates = schedule.withLastRate(rates, query.Now)
	funding := settledFunding{rates: rates, through: end}
	due := firstDue(rates, append(schedule.times(rates, query.Now), known.Until), query)
	if !due.IsZero() && !due.After(end) {
		funding.through = due.Add(-time.Minute)
		funding.wait = unusable("the funding of %s UTC is not published yet", due.Format("15:04"))
	}
	v.keepLull(query, rates, due)
	return funding, nil
}

// schedule returns the zero value if the venue does not answer. Its past rates then show what is due.
func (v *venue) schedule(ctx context.Context, symbol account.Symbol) (schedule Schedule) {
	err := v.sendSpare(ctx, v.perps.Toll(ForSchedule, 0), func(ctx context.Context) (err error) {
		schedule, err = v.perps.Schedule(ctx, v.contract(symbol).Listed)
		return err
	})
	if err != nil {
		return Schedule{}
	}
	schedule.Next.Time, schedule.Last = fundingTime(schedule.Next.Time), fundingTime(schedule.Last)
	return schedule
}

// lull is the one that a schedule states, if it states both ends.
func (s Schedule) lull(now time.Time) lull {
	if s.Last.IsZero() {
		return lull{}
	}
	return lull{span{now, lullFor}, s.Last, s.Next.Time}
}

// withLastRate adds the schedule's last rate to a history that is slow to show it.
func (s Schedule) withLastRate(rates []account.FundingRate, now time.Time) []account.FundingRate {
	isNew := s.Last.After(lastTime(rates)) && s.Last.Before(s.Next.Time)
	if isNew && s.LastRate != nil && isRate(*s.LastRate) && now.Sub(s.Last) >= publishingLag {
		return append(rates, account.FundingRate{Time: s.Last, Rate: *s.LastRate})
	}
	return rates
}

// times returns the funding times on either side of now: those of the schedule or, without
// one, those that continue the last two rates.
func (s Schedule) times(rates []account.FundingRate, now time.Time) []time.Time {
	switch n := len(rates); {
	case !s.Last.IsZero():
		return []time.Time{s.Last, s.Next.Time}
	case s.Following.After(s.Next.Time) && !s.Next.Time.IsZero():
		return []time.Time{fundingTime(s.Next.Time.Add(-s.Following.Sub(s.Next.Time))), s.Next.Time}
	case n >= 2:
		last, interval := rates[n-1].Time, rates[n-1].Time.Sub(rates[n-2].Time)
		latest := last.Add(now.Sub(last) / interval * interval)
		return []time.Time{latest, latest.Add(interval), s.Next.Time}
	}
	return []time.Time{s.Next.Time}
}

// firstDue returns the earliest expected time that has no rate and is still waited for, or zero.
func firstDue(rates []account.FundingRate, expected []time.Time, query CandleQuery) (due time.Time) {
	passed := Latest(Latest(lastTime(rates), query.From), query.Now.Add(-fundingWait))
	for _, t := range expected {
		if t.After(passed) && (due.IsZero() || t.Before(due)) {
			due = t
		}
	}
	return due
}

func lastTime(rates []account.FundingRate) time.Time {
	if len(rates) == 0 {
		return time.Time{}
	}
	return rates[len(rates)-1].Time
}

// keepLull notes that nothing falls due between the last rate and the next that is expected.
func (v *venue) keepLull(query CandleQuery, rates []account.FundingRate, due time.Time) {
	if due.IsZero() {
		return
	}
	v.update(func(r *record, now time.Time) {
		keep(&r.Lulls, query.Symbol, lull{span{now, lullFor}, Latest(lastTime(rates), query.From), due})
	})
}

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
