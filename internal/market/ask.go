package market

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"attest/internal/account"
)

// maxParallel bounds the requests in which one source is asked pair by pair.
const maxParallel = 32

type (
	quoteResults = map[account.Symbol]result[account.Quote]
	quoteFlights = flights[account.Symbol, account.Quote]
)

// askShared gets sound quotes from one venue, in requests that other callers share.
func (f *Feed) askShared(ctx context.Context, v *venue, symbols []account.Symbol, overdue func()) quoteResults {
	results := make(quoteResults, len(symbols))
	var askable []account.Symbol
	for _, symbol := range symbols {
		if err := checkNamesake(v.Source, symbol); err != nil {
			results[symbol] = result[account.Quote]{err: err}
		} else {
			askable = append(askable, symbol)
		}
	}
	maps.Copy(results, f.shareQuotes(ctx, v, askable, overdue,
		func(ctx context.Context, symbols []account.Symbol, overdue func()) quoteResults {
			ctx, cancel := withDeadline(ctx)
			defer cancel()
			if v.perps != nil {
				return f.askMarked(ctx, v, symbols, overdue)
			}
			return f.askFresh(ctx, v, symbols, overdue)
		}))
	return results
}

// shareQuotes joins any request for the same pair that is under way in this process. It
// fetches the other pairs, and caches their quotes.
func (f *Feed) shareQuotes(
	ctx context.Context, v *venue, symbols []account.Symbol, overdue func(),
	fetch fetcher[account.Symbol, account.Quote],
) quoteResults {
	flights, _ := f.cache.flights.LoadOrStore(v.key, new(quoteFlights))
	return flights.(*quoteFlights).share(ctx, symbols, overdue,
		func(ctx context.Context, symbols []account.Symbol, overdue func()) quoteResults {
			results := fetch(ctx, symbols, overdue)
			f.keep(v, results)
			return results
		})
}

// askFresh is ask, with the top of its book in place of each ticker that is too old.
func (f *Feed) askFresh(ctx context.Context, v *venue, symbols []account.Symbol, overdue func()) quoteResults {
	asked := f.now()
	results := f.ask(ctx, v, symbols, overdue)
	f.freshenQuiet(ctx, v, results, asked, overdue)
	return results
}

// ask gets a result for every symbol, in one request if the source allows it.
func (f *Feed) ask(ctx context.Context, v *venue, symbols []account.Symbol, overdue func()) quoteResults {
	alone := func(symbol account.Symbol) result[account.Quote] {
		return f.ask(ctx, v, []account.Symbol{symbol}, overdue)[symbol]
	}
	if v.SingleTickers && len(symbols) > 1 {
		return askEach(symbols, alone)
	}
	var tickers map[account.Symbol]Ticker
	err := v.send(ctx, v.Pace.Turns(1), overdue, func() (err error) {
		tickers, err = v.source.Tickers(ctx, symbols)
		return err
	})
	if KindOf(err) == NoSuchPair && len(symbols) > 1 {
		// One unknown pair must not spoil the answer for the others.
		return askEach(symbols, alone)
	}
	arrived := f.now()
	results := make(quoteResults, len(symbols))
	for _, symbol := range symbols {
		r := result[account.Quote]{err: err}
		if err == nil {
			r.value, r.err = f.read(v, tickers, symbol, arrived)
		}
		results[symbol] = r
	}
	return results
}

// askEach gets the pairs' results one by one, several at a time.
func askEach[V any](symbols []account.Symbol, ask func(account.Symbol) result[V]) map[account.Symbol]result[V] {
	results := make(map[account.Symbol]result[V], len(symbols))
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(maxParallel)
	for _, symbol := range symbols {
		group.Go(func() error {
			one := ask(symbol)
			mu.Lock()
			defer mu.Unlock()
			results[symbol] = one
			return nil
		})
	}
	_ = group.Wait() // the failures are in results
	return results
}

func (f *Feed) read(
	v *venue, tickers map[account.Symbol]Ticker, symbol account.Symbol, arrived time.Time,
) (account.Quote, error) {
	ticker, listed := tickers[symbol]
	if !listed {
		return account.Quote{}, Unlisted()
	}
	return f.readTicker(v, ticker, arrived)
}

func (f *Feed) readTicker(v *venue, ticker Ticker, arrived time.Time) (account.Quote, error) {
	if f.demo == DemoStale {
		ticker.Time = arrived.Add(-demoAge)
	}
	return ticker.quote(v.Origin, arrived)
}

// keep puts the quotes that just arrived in the cache.
func (f *Feed) keep(v *venue, results quoteResults) {
	if f.cacheFor <= 0 {
		return
	}
	kept := span{f.now(), f.cacheFor}
	v.update(func(r *record, _ time.Time) {
		for symbol, got := range results {
			if got.err == nil {
				keep(&r.Quotes, symbol, keptQuote{kept, got.value})
			}
		}
	})
}
