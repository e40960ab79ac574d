package market

import (
	"context"
	"maps"
	"slices"

	"attest/internal/account"
)

// Quotes answers every pair with a quote, or with the reason that it has none.
func (f *Feed) Quotes(ctx context.Context, pairs []Pair) account.Prices {
	if f = f.ofPairs(pairs); f.market == account.Stocks {
		return f.stockQuotes(ctx, distinct(pairs))
	}
	prices := account.Prices{
		Quotes:  make(map[account.Symbol]account.Quote, len(pairs)),
		Missing: map[account.Symbol]string{},
	}
	open := f.takeCached(distinct(pairs), prices)
	if len(open) > 0 {
		f.cache.refresh(f.now)
		open = f.takeCached(open, prices)
	}
	if len(open) > 0 {
		f.fetch(ctx, open, &prices)
	}
	return prices
}

// AtHand returns the quotes that are in this process's memory, so it never waits. It
// reports whether it had them all. A jump that no cached quote settles is not at hand,
// and nor is a pair to fill that is not known to be trading.
func (f *Feed) AtHand(pairs ...Pair) (account.Prices, bool) {
	f = f.ofPairs(pairs)
	prices := account.Prices{Quotes: make(map[account.Symbol]account.Quote, len(pairs))}
	return prices, len(f.takeCached(distinct(pairs), prices)) == 0
}

// ofPairs returns the feed for some pairs, which are all of one market.
func (f *Feed) ofPairs(pairs []Pair) *Feed {
	if len(pairs) == 0 {
		return f
	}
	return f.Of(pairs[0].Symbol.Market())
}

// distinct keeps one pair per symbol, with the strictest checks of any that was given.
func distinct(pairs []Pair) []Pair {
	if len(pairs) < 2 {
		return pairs
	}
	bySymbol := make(map[account.Symbol]Pair, len(pairs))
	for _, pair := range pairs {
		kept := bySymbol[pair.Symbol]
		toFill, withForecast := kept.ToFill || pair.ToFill, kept.WithForecast || pair.WithForecast
		if kept.Venue == "" {
			kept = pair
		}
		kept.ToFill, kept.WithForecast = toFill, withForecast
		bySymbol[pair.Symbol] = kept
	}
	return slices.Collect(maps.Values(bySymbol))
}

// takeCached fills in the quotes that are in memory and returns the other pairs.
func (f *Feed) takeCached(pairs []Pair, prices account.Prices) (open []Pair) {
	for _, pair := range pairs {
		if quote, found := f.fromMemory(pair); found {
			prices.Quotes[pair.Symbol] = quote
		} else {
			open = append(open, pair)
		}
	}
	return open
}

// fromMemory holds an inquiry among the cached quotes alone.
func (f *Feed) fromMemory(pair Pair) (account.Quote, bool) {
	switch f.market {
	case account.Perps:
		return f.perpFromMemory(pair)
	case account.Stocks:
		return account.Quote{}, false // Its splits may have to be looked up.
	}
	q := f.inquire(pair)
	for _, v := range f.venues {
		cached, found := f.cached(v, pair.Symbol)
		if !found || pair.ToFill && !v.status(pair.Symbol).Trading || q.admit(cached) != nil {
			continue
		}
		if q.hear(cached); q.agreed != nil {
			return q.agreed.Quote, true
		}
	}
	return account.Quote{}, false
}

// cached returns a venue's quote if it is in memory and may still be reused.
func (f *Feed) cached(v *venue, symbol account.Symbol) (offer, bool) {
	kept, now := f.cache.pair(v.key, symbol).quote, f.now()
	reusable := span{Start: kept.Start, Length: f.cacheFor}.covers(now) &&
		checkNamesake(v.Source, symbol) == nil && checkAge(kept.Quote.Time, now, f.maxAge) == nil
	return offer{v, account.Book{Quote: kept.Quote}}, reusable
}

func (f *Feed) fetch(ctx context.Context, pairs []Pair, prices *account.Prices) {
	inquiries := make([]*inquiry, len(pairs))
	for i, pair := range pairs {
		inquiries[i] = f.inquire(pair)
	}
	if f.market == account.Perps {
		f.resolveByVenue(ctx, inquiries, f.askQuotes)
	} else {
		f.resolve(ctx, inquiries, f.askQuotes)
	}
	f.remember(inquiries)
	for _, q := range inquiries {
		if book, err := f.conclude(q); err != nil {
			prices.Missing[q.Symbol] = err.Error()
			if KindOf(err) == NoSuchPair {
				prices.Unlisted = append(prices.Unlisted, q.Symbol)
			}
		} else {
			prices.Quotes[q.Symbol] = book.Quote
		}
	}
	f.addForecasts(ctx, pairs, prices.Quotes)
}

// askQuotes gets one venue's quotes, with one request for all that the cache cannot answer.
func (f *Feed) askQuotes(ctx context.Context, v *venue, inquiries []*inquiry, overdue func()) offers {
	results := make(offers, len(inquiries))
	var wanted []account.Symbol
	for _, q := range inquiries {
		cached, found := f.cached(v, q.Symbol)
		switch halt := v.status(q.Symbol).err(); {
		case q.ToFill && halt != nil:
			results[q.Symbol] = result[offer]{err: halt}
		case found:
			results[q.Symbol] = result[offer]{value: cached}
		default:
			wanted = append(wanted, q.Symbol)
		}
	}
	slices.Sort(wanted)
	for symbol, r := range f.askShared(ctx, v, wanted, overdue) {
		results[symbol] = result[offer]{offer{v, account.Book{Quote: r.value}}, r.err}
	}
	return results
}
