package market

import (
	"context"
	"sync"

	"attest/internal/account"
	"attest/internal/money"
)

// ownsPosition reports whether a venue is the one that a pinned perpetual stays with.
func (v *venue) ownsPosition(pair Pair) bool { return v.perps != nil && v.Source == pair.Venue }

// isStandIn reports whether a venue quotes a perpetual that is pinned to another.
func (v *venue) isStandIn(pair Pair) bool {
	return v.perps != nil && pair.Venue != "" && v.Source != pair.Venue
}

// resolveByVenue resolves the perpetuals of each venue together, and beside those of the others.
func (f *Feed) resolveByVenue(ctx context.Context, inquiries []*inquiry, ask offerer) {
	byVenue := map[string][]*inquiry{}
	for _, q := range inquiries {
		byVenue[q.Venue] = append(byVenue[q.Venue], q)
	}
	var group sync.WaitGroup
	for _, together := range byVenue {
		group.Go(func() { f.resolve(ctx, together, ask) })
	}
	group.Wait()
}

// perpFromMemory is fromMemory for a perpetual. A position stays where it opens, so
// a venue is not passed over merely because another's quote is cached.
func (f *Feed) perpFromMemory(pair Pair) (account.Quote, bool) {
	if pair.WithForecast {
		return account.Quote{}, false
	}
	q := f.inquire(pair)
	for _, v := range ownVenueFirst(f.venues, pair) {
		cached, found := f.cached(v, pair.Symbol)
		if found && pair.ToFill {
			cached.Tiers = v.keptTiers(pair.Symbol)
			found = cached.Tiers != nil && v.status(pair.Symbol).Trading
		}
		if found && q.admit(cached) == nil {
			if q.hear(cached); q.agreed != nil {
				return q.agreed.bookFor(pair).Quote, true
			}
		} else if v.ownsPosition(pair) || !v.paused() {
			break
		}
	}
	return account.Quote{}, false
}

// bookFor returns an offer as a pair may use it. Another venue's mark and terms say nothing of a position.
func (o offer) bookFor(pair Pair) account.Book {
	if o.from.isStandIn(pair) {
		o.Mark, o.Tiers = money.Zero, nil
	}
	return o.Book
}

// addForecasts gives the quotes that want one their venue's coming funding, where it can be had.
func (f *Feed) addForecasts(ctx context.Context, pairs []Pair, quotes map[account.Symbol]account.Quote) {
	var wanted []account.Symbol
	for _, pair := range pairs {
		if pair.WithForecast && quotes[pair.Symbol].Mark.IsPositive() {
			wanted = append(wanted, pair.Symbol)
		}
	}
	schedules := askEach(wanted, func(symbol account.Symbol) (r result[Schedule]) {
		r.value, r.err = f.venueNamed(quotes[symbol].Source).forecast(ctx, symbol)
		return r
	})
	for symbol, r := range schedules {
		if quote := quotes[symbol]; r.err == nil && isRate(r.value.Next.Rate) {
			quote.Funding = &account.FundingRate{Time: fundingTime(r.value.Next.Time), Rate: r.value.Next.Rate}
			quotes[symbol] = quote
		}
	}
}

func (v *venue) forecast(ctx context.Context, symbol account.Symbol) (Schedule, error) {
	return v.forecasts.get(ctx, v, []account.Symbol{symbol}, func() {},
		func(ctx context.Context, _ func()) (schedule Schedule, err error) {
			err = v.sendAside(ctx, v.perps.Toll(ForSchedule, 0), patience, func(ctx context.Context) (err error) {
				schedule, err = v.perps.Schedule(ctx, v.contract(symbol).Listed)
				return err
			})
			return schedule, err
		})
}
