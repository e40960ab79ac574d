package market

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// rulesFor is how long a pair's rules and trading status are cached.
const rulesFor = 15 * time.Minute

// Book fetches a pair's order book, which is never reused, with the rules of the
// source that gave it. The error holds each source's reason for giving none.
func (f *Feed) Book(ctx context.Context, pair Pair) (account.Book, error) {
	f.cache.refresh(f.now)
	ask := func(ctx context.Context, v *venue, overdue func()) (account.Book, error) {
		return f.askBook(ctx, v, pair, overdue)
	}
	book, causes := raceFor(ctx, f.venues, pair.Symbol, ask)
	if causes != nil {
		return account.Book{}, f.failure(causes)
	}
	return book, nil
}

// askBook asks for the rules first, so that the book does not age meanwhile.
func (f *Feed) askBook(ctx context.Context, v *venue, pair Pair, overdue func()) (book account.Book, err error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	if book.Rules, err = v.rules(ctx, pair.Symbol, overdue); err != nil {
		return book, err
	}
	var depth Depth
	err = v.send(ctx, v.Pace.DepthCost, overdue, func() (err error) {
		depth, err = v.source.Depth(ctx, pair.Symbol)
		return err
	})
	if err != nil {
		return book, err
	}
	arrived := f.now()
	if book.Bids, err = readLevels("bid", depth.Bids); err != nil {
		return book, err
	}
	if book.Asks, err = readLevels("ask", depth.Asks); err != nil {
		return book, err
	}
	slices.Reverse(book.Bids)
	top := Ticker{Bid: book.Bids[0].Price.String(), Ask: book.Asks[0].Price.String(), Time: depth.Time}
	if book.Quote, err = f.readTicker(v, top, arrived); err != nil {
		return book, err
	}
	return book, f.check(pair, book.Quote, arrived)
}

// readLevels returns at least one level, lowest price first. Empty levels are
// skipped, since Kraken rounds dust to zero.
func readLevels(side string, rows [][2]string) ([]account.Level, error) {
	levels := make([]account.Level, 0, len(rows))
	for _, row := range rows {
		quantity, err := money.Parse(row[1])
		if err != nil || !isSize(quantity) {
			return nil, unusable("broken book (%s size %q is not a quantity)", side, Excerpt(row[1]))
		}
		if quantity.IsZero() {
			continue
		}
		price, err := money.Parse(row[0])
		if err != nil || !isPrice(price) {
			return nil, unusable("broken book (%s %q is not a price)", side, Excerpt(row[0]))
		}
		levels = append(levels, account.Level{Price: price, Quantity: quantity})
	}
	if len(levels) == 0 {
		return nil, unusable("not trading (no %s)", side)
	}
	slices.SortStableFunc(levels, func(a, b account.Level) int { return a.Price.Cmp(b.Price) })
	return levels, nil
}

func (v *venue) rules(ctx context.Context, symbol account.Symbol, overdue func()) (rules account.PairRules, err error) {
	if kept := v.cache.rules(v.key, symbol); kept.covers(v.now()) {
		return kept.Rules, nil
	}
	err = v.send(ctx, v.Pace.RulesCost, overdue, func() (err error) {
		if rules, err = v.source.Rules(ctx, symbol); err != nil {
			return err
		}
		return checkRules(rules)
	})
	if err == nil {
		v.update(func(r *record, now time.Time) { keep(&r.Rules, symbol, keptRules{span{now, rulesFor}, rules}) })
	}
	return rules, err
}

func checkRules(rules account.PairRules) error {
	for _, rule := range []money.Amount{rules.Tick, rules.Lot, rules.MinQuantity, rules.MinNotional} {
		if !isSize(rule) {
			return unusable("broken pair rules (%s is not a step or a minimum)", Excerpt(rule.String()))
		}
	}
	return nil
}
