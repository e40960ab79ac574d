package market

import (
	"context"
	"sync"

	"attest/internal/account"
)

// flights lets concurrent callers share a request. Unlike singleflight it shares
// by pair, so a caller can take some pairs from one request and some from another.
type flights struct {
	mu     sync.Mutex
	active map[flightKey]*flight
}

type flightKey struct {
	venue  string
	symbol account.Symbol
}

// A flight is one question to a source. It runs while anyone waits for it.
type flight struct {
	keys    []flightKey
	waiters int
	cancel  context.CancelFunc
	overdue context.Context // ends when the source is overdue
	done    chan struct{}   // closed once results is set
	results quoteResults
}

type fetcher func(ctx context.Context, symbols []account.Symbol, overdue func()) quoteResults

// share returns a result for every symbol, calling fetch for those that nobody
// is fetching from this venue yet.
func (fs *flights) share(
	ctx context.Context, venue string, symbols []account.Symbol, overdue func(), fetch fetcher,
) quoteResults {
	results := make(quoteResults, len(symbols))
	for _, symbol := range symbols {
		results[symbol] = result[account.Quote]{err: errCancelled}
	}
	if ctx.Err() != nil {
		return results
	}
	joined := fs.join(venue, symbols, fetch)
	defer fs.leave(joined)
	for fl := range joined {
		defer context.AfterFunc(fl.overdue, overdue)()
	}
	for fl, taken := range joined {
		select {
		case <-fl.done:
			for _, symbol := range taken {
				results[symbol] = fl.results[symbol]
			}
		case <-ctx.Done():
		}
	}
	return results
}

// join returns the flights to wait for, each with the symbols to take from it.
func (fs *flights) join(venue string, symbols []account.Symbol, fetch fetcher) map[*flight][]account.Symbol {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	joined := map[*flight][]account.Symbol{}
	var unasked []account.Symbol
	for _, symbol := range symbols {
		if fl := fs.active[flightKey{venue, symbol}]; fl != nil {
			joined[fl] = append(joined[fl], symbol)
		} else {
			unasked = append(unasked, symbol)
		}
	}
	if len(unasked) > 0 {
		joined[fs.start(venue, unasked, fetch)] = unasked
	}
	for fl := range joined {
		fl.waiters++
	}
	return joined
}

// start launches a flight that no single caller can cancel. It needs mu.
func (fs *flights) start(venue string, symbols []account.Symbol, fetch fetcher) *flight {
	ctx, cancel := context.WithCancel(context.Background())
	overdue, markOverdue := context.WithCancel(context.Background())
	fl := &flight{cancel: cancel, overdue: overdue, done: make(chan struct{})}
	for _, symbol := range symbols {
		key := flightKey{venue, symbol}
		fl.keys = append(fl.keys, key)
		fs.active[key] = fl
	}
	go func() {
		fl.results = fetch(ctx, symbols, markOverdue)
		fs.mu.Lock()
		defer fs.mu.Unlock()
		fs.retire(fl)
		close(fl.done)
	}()
	return fl
}

func (fs *flights) leave(joined map[*flight][]account.Symbol) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for fl := range joined {
		if fl.waiters--; fl.waiters == 0 {
			fs.retire(fl)
		}
	}
}

// retire ends a flight, so that nobody else joins it. It needs mu.
func (fs *flights) retire(fl *flight) {
	fl.cancel()
	for _, key := range fl.keys {
		delete(fs.active, key)
	}
	fl.keys = nil
}
