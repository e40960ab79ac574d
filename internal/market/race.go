package market

import (
	"context"
	"slices"
	"sync"

	"attest/internal/account"
)

// A result is a value, or why there is none.
type result[V any] struct {
	value V
	err   error
}

func failAll[V any, K comparable](keys []K, err error) map[K]result[V] {
	results := make(map[K]result[V], len(keys))
	for _, key := range keys {
		results[key] = result[V]{err: err}
	}
	return results
}

// An asker gets a result for every key from one venue, and returns promptly once
// ctx ends. It calls overdue if the next venue should be asked meanwhile.
type asker[K comparable, V any] func(ctx context.Context, v *venue, keys []K, overdue func()) map[K]result[V]

// race asks the venues in turn, each for the keys that still lack a value. The
// next is asked when the one before has answered or is overdue, and a key's first
// value wins. A key that gets none has a cause from every venue.
func race[K comparable, V any](
	ctx context.Context, venues []*venue, keys []K, ask asker[K, V],
) (values map[K]V, causes map[K]map[*venue]error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type reply struct {
		from    *venue
		results map[K]result[V]
	}
	replies := make(chan reply, len(venues))
	values, causes = make(map[K]V, len(keys)), make(map[K]map[*venue]error, len(keys))
	for _, key := range keys {
		causes[key] = map[*venue]error{}
	}

	var (
		awaited int
		latest  *venue        // the venue that holds up the next one, if any
		overdue chan struct{} // closed by latest
	)
	for len(keys) > 0 && (len(venues) > 0 || awaited > 0) {
		if latest == nil && len(venues) > 0 {
			v, open, signal := venues[0], keys, make(chan struct{})
			go func() { replies <- reply{v, ask(ctx, v, open, sync.OnceFunc(func() { close(signal) }))} }()
			latest, overdue, venues = v, signal, venues[1:]
			awaited++
		}
		select {
		case <-overdue:
			latest, overdue = nil, nil
		case r := <-replies:
			awaited--
			if r.from == latest {
				latest, overdue = nil, nil
			}
			keys = slices.DeleteFunc(slices.Clone(keys), func(key K) bool {
				got := r.results[key]
				if got.err != nil {
					causes[key][r.from] = got.err
					return false
				}
				values[key] = got.value
				return true
			})
		}
	}
	return values, causes
}

// raceFor is a race for one pair, in which a source that lists another coin under
// its ticker is not asked. The causes are nil if a venue answered.
func raceFor[V any](ctx context.Context, venues []*venue, symbol account.Symbol,
	ask func(ctx context.Context, v *venue, overdue func()) (V, error),
) (value V, causes map[*venue]error) {
	values, failed := race(ctx, inAskingOrder(venues), []account.Symbol{symbol},
		func(ctx context.Context, v *venue, _ []account.Symbol, overdue func()) map[account.Symbol]result[V] {
			r := result[V]{err: checkNamesake(v.Source, symbol)}
			if r.err == nil {
				r.value, r.err = ask(ctx, v, overdue)
			}
			return map[account.Symbol]result[V]{symbol: r}
		})
	if value, answered := values[symbol]; answered {
		return value, nil
	}
	return value, failed[symbol]
}
