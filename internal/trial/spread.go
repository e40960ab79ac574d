package trial

import (
	"cmp"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/replay"
	"attest/internal/service"
)

// historyCandles is the least history that comes before the first period, if the files have room.
const historyCandles = 100

// longestGap is the most that a period may lack. A weekend, or an exchange's outage, is part of any market.
func longestGap(length time.Duration, r account.Replay) time.Duration {
	if r.Market() == account.Stocks {
		return max(openTimeIn(length)/2, 4*openTimeIn(r.Interval()))
	}
	return max(length/2, 4*r.Interval())
}

// A stretch is a time in which every coin has prices, with the number of periods that it has been given.
type stretch struct {
	from    time.Time
	span    time.Duration
	periods int
}

func stretchesOf(r service.Recording, gaps []replay.Period) (stretches []*stretch) {
	first, last := r.First, r.End
	for _, covered := range r.Periods {
		first, last = market.Latest(first, covered.From), market.Earliest(last, covered.To)
	}
	for _, gap := range append(slices.Clone(gaps), replay.Period{From: last, To: last}) {
		if span := market.Earliest(gap.From, last).Sub(first); span > 0 {
			stretches = append(stretches, &stretch{from: first, span: span})
		}
		first = market.Latest(first, gap.To)
	}
	return stretches
}

func roomIn(stretches []*stretch, length time.Duration) (periods int) {
	for _, s := range stretches {
		periods += int(s.span / length)
	}
	return periods
}

// spread returns the starts of some periods, for which the stretches have room. Before a stretch's first comes
// the wanted history, if that fits.
func spread(stretches []*stretch, count int, length, interval, wanted time.Duration) (starts []time.Time) {
	// Each period goes where it leaves the most time to each.
	for range count {
		slices.MaxFunc(stretches, func(a, b *stretch) int {
			return cmp.Compare(a.span/time.Duration(a.periods+1), b.span/time.Duration(b.periods+1))
		}).periods++
	}
	for _, s := range stretches {
		spare := s.span - time.Duration(s.periods)*length
		history := min(spare, max(length, wanted))
		spareCandles := int64((spare - history) / interval)
		for i := range int64(s.periods) {
			skipped := spareCandles // A single period is the latest one.
			if s.periods > 1 {
				skipped = spareCandles * i / int64(s.periods-1)
			}
			starts = append(starts, s.from.Add(history+time.Duration(i)*length+time.Duration(skipped)*interval))
		}
	}
	return starts
}
