package market

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"attest/internal/account"
	"attest/internal/money"
)

// Book fetches a pair's order book, which is never reused, with the rules of the
// source that gave it. The error holds each source's reason for giving none.
func (f *Feed) Book(ctx context.Context, pair Pair) (account.Book, error) {
	f = f.Of(pair.Symbol.Market())
	f.cache.refresh(f.now)
	ask := func(ctx context.Context, v *venue, _ []*inquiry, overdue func()) offers {
		r := result[offer]{value: offer{from: v}}
		r.value.Book, r.err = f.askBook(ctx, v, pair.Symbol, overdue)
		return offers{pair.Symbol: r}
	}
	pair.ToFill = true
	q := f.inquire(pair)
	f.resolve(ctx, []*inquiry{q}, ask)
	f.remember([]*inquiry{q})
	return f.conclude(q)
}

// askBook asks for the rules first, so that the book does not age meanwhile.
func (f *Feed) askBook(ctx context.Context, v *venue, symbol account.Symbol, overdue func()) (account.Book, error) {
	if err := cmp.Or(checkNamesake(v.Source, symbol), v.status(symbol).err()); err != nil {
		return account.Book{}, err
	}
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	rules, err := v.rules(ctx, symbol, overdue)
	if err != nil {
		return account.Book{}, err
	}
	var mark result[Mark]
	var group sync.WaitGroup
	if v.perps != nil {
		group.Go(func() { mark = v.askMarks(ctx, []account.Symbol{symbol}, overdue)[symbol] })
	}
	var depth Depth
	err = v.send(ctx, v.Pace.Turns(v.Pace.DepthCost), overdue, func() (err error) {
		depth, err = v.source.Depth(ctx, symbol)
		return err
	})
	group.Wait()
	if err != nil {
		return account.Book{}, err
	}
	book, err := f.readBook(v, depth)
	if err == nil && v.perps != nil {
		book.Quote, err = f.withMark(book.Quote, mark)
	}
	book.Rules = rules
	return book, err
}

// readBook reads a book that has just arrived, unless it is broken.
func (f *Feed) readBook(v *venue, depth Depth) (book account.Book, err error) {
	if book.Bids, err = readLevels("bid", depth.Bids); err != nil {
		return book, err
	}
	if book.Asks, err = readLevels("ask", depth.Asks); err != nil {
		return book, err
	}
	slices.Reverse(book.Bids)
	top := Ticker{Bid: book.Bids[0].Price.String(), Ask: book.Asks[0].Price.String(), Time: depth.Time}
	book.Quote, err = f.readTicker(v, top, f.now())
	return book, err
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
