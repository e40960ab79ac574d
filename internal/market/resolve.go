package market

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"attest/internal/account"
)

type offers = map[account.Symbol]result[offer]

// An offerer gets a result for every inquiry from one venue, as an asker does.
type offerer func(ctx context.Context, v *venue, inquiries []*inquiry, overdue func()) offers

var errAlreadyAsked = errors.New("already asked")

// resolve races the venues for an offer on each pair, and then races the remaining
// ones for another wherever a price has jumped, until it is settled or none is left.
// Perpetuals that are resolved together have the same Venue.
func (f *Feed) resolve(ctx context.Context, open []*inquiry, ask offerer) {
	for len(open) > 0 {
		// A race's losers may still be running in the next round, so they read copies.
		asked := make(map[account.Symbol]*inquiry, len(open))
		for _, q := range open {
			asked[q.Symbol] = q.clone()
		}
		heard, causes := race(ctx, f.quoteVenues(open[0].Pair), slices.Collect(maps.Keys(asked)),
			func(ctx context.Context, v *venue, symbols []account.Symbol, overdue func()) offers {
				inquiries := make([]*inquiry, len(symbols))
				for i, symbol := range symbols {
					inquiries[i] = asked[symbol]
				}
				return f.goodOffers(ctx, v, inquiries, ask, overdue)
			})
		open = slices.DeleteFunc(slices.Clone(open), func(q *inquiry) bool {
			q.noteCauses(causes[q.Symbol])
			o, answered := heard[q.Symbol]
			if answered {
				q.hear(o)
			}
			return !answered || q.agreed != nil
		})
	}
}

// goodOffers asks one venue, and refuses the offers that are old, another coin's or halted.
func (f *Feed) goodOffers(ctx context.Context, v *venue, inquiries []*inquiry, ask offerer, overdue func()) offers {
	results := make(offers, len(inquiries))
	inquiries = slices.DeleteFunc(inquiries, func(q *inquiry) bool {
		results[q.Symbol] = result[offer]{err: errAlreadyAsked}
		return q.isDoneWith(v)
	})
	if len(inquiries) == 0 {
		return results
	}
	if v.ownsPosition(inquiries[0].Pair) {
		overdue = func() {} // Its mark is worth all of its time.
	}
	askCtx := ctx
	if len(inquiries[0].doubted) > 0 && v.paused() {
		// There is a quote to go on with, so a source that was just silent must not hold it up.
		var cancel context.CancelFunc
		askCtx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	maps.Copy(results, ask(askCtx, v, inquiries, overdue))

	var toFill []account.Symbol
	for _, q := range inquiries {
		r := results[q.Symbol]
		if r.err == nil {
			r.err = cmp.Or(checkAge(r.value.Time, f.now(), f.maxAge), q.admit(r.value))
			results[q.Symbol] = r
		}
		if r.err == nil && q.ToFill {
			toFill = append(toFill, q.Symbol)
		}
	}
	// The status comes last, so that nothing that goes wrong with it can cost the quote.
	maps.Copy(results, askEach(toFill, func(symbol account.Symbol) result[offer] {
		r := result[offer]{results[symbol].value, v.checkTrading(ctx, symbol)}
		if r.err == nil && v.perps != nil && !v.isStandIn(inquiries[0].Pair) {
			r.value.Tiers = v.tiers(ctx, symbol)
		}
		return r
	}))
	return results
}

// conclude returns the offer that a resolved inquiry goes by, or why there is none.
func (f *Feed) conclude(q *inquiry) (account.Book, error) {
	switch {
	case q.agreed != nil:
		return q.agreed.bookFor(q.Pair), nil
	case len(q.doubted) == 0:
		return account.Book{}, f.failure(q.causes)
	case len(q.doubted) > 1:
		return account.Book{}, q.disagreement()
	}
	// Refusing it could trap someone in a real crash.
	book := q.doubted[0].bookFor(q.Pair)
	book.Warning = q.warning()
	return book, nil
}
