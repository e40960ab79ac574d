package market

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"attest/internal/account"
)

const (
	// fundingWait is how long a rate that is due holds up settling. After that it counts as never coming.
	fundingWait = 10 * time.Minute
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

// settledFunding has every rate that falls due after the start of a query, up to and including
// through. It may have others too.
type settledFunding struct {
	rates   []account.FundingRate
	through time.Time
	// wait says why through is earlier than was asked for, if it is.
	wait error
	// overdue is a time at which a rate was expected, and never came.
	overdue time.Time
}

// fundingToSettle reads the rates that fell due after the start of a query, up to and including end.
//
// A venue can change its interval without notice, so its history is read even when nothing
// is expected. Only when its rate limit runs short, or the request fails, is a lull relied on.
func (v *venue) fundingToSettle(ctx context.Context, query CandleQuery, end time.Time) (settledFunding, error) {
	known := v.cache.perp(v.key, query.Symbol).lull
	nothingDue := known.holds(query.From, end, query.Now)
	if nothingDue && v.isBusy(v.perps.Toll(ForFunding, 0)) {
		return settledFunding{through: end}, nil
	}
	isLate := query.Now.Sub(end) < fundingWait
	last := end
	if isLate {
		last = query.Now.Truncate(time.Minute) // A lull is told from all the rates so far.
	}
	var schedule Schedule
	var group sync.WaitGroup
	if isLate && v.Announces {
		group.Go(func() { schedule = v.schedule(ctx, query.Symbol) })
	}
	rates, err := v.rates(ctx, query.Symbol, query.From.Add(time.Minute), last.Add(time.Minute))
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
	expected, lastKnown := append(schedule.times(rates, query.Now), known.Until), Latest(lastTime(rates), query.From)
	due := firstAfter(expected, Latest(lastKnown, query.Now.Add(-fundingWait)))
	if first := firstAfter(expected, lastKnown); !first.Equal(due) {
		funding.overdue = first
	}
	if !due.IsZero() && !due.After(end) {
		funding.through, funding.wait = due.Add(-time.Minute), unpublished(due)
	}
	v.keepLull(query, rates, due)
	return funding, nil
}

// checkNothingOwed is for minutes whose candles are not published yet. That does no harm
// unless a funding has fallen due in them, which an order must not get ahead of.
func (v *venue) checkNothingOwed(ctx context.Context, query CandleQuery) error {
	known := v.cache.perp(v.key, query.Symbol).lull
	if query.Interval != time.Minute || known.holds(query.From, query.To, query.Now) {
		return nil
	}
	funding, err := v.fundingToSettle(ctx, query, query.To)
	if owed := cutPage(account.Page{Funding: funding.rates}, query.From, query.To).Funding; len(owed) > 0 {
		return unpublished(owed[0].Time)
	}
	return cmp.Or(err, funding.wait)
}

func unpublished(due time.Time) error {
	return unusable("the funding of %s UTC is not published yet", due.UTC().Format("15:04"))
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

// firstAfter returns the earliest of some times that lies after another, or zero.
func firstAfter(times []time.Time, passed time.Time) (first time.Time) {
	for _, t := range times {
		if t.After(passed) && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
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
