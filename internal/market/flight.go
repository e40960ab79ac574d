package market

import (
	"context"
	"maps"
	"sync"
)

// flights lets concurrent callers share requests. Unlike singleflight it shares key by
// key, so a caller can take some answers from one request and some from another.
type flights[K comparable, V any] struct {
	mu     sync.Mutex
	active map[K]*flight[K, V]
}

// A flight is one question to a source. It runs while anyone waits for it.
type flight[K comparable, V any] struct {
	keys    []K
	waiters int
	cancel  context.CancelFunc
	overdue context.Context // ends when the source is overdue
	done    chan struct{}   // closed once results is set
	results map[K]result[V]
}

// A fetcher gets a result for every key. It calls overdue if the source is slow.
type fetcher[K comparable, V any] func(ctx context.Context, keys []K, overdue func()) map[K]result[V]

// share returns a result for every key, calling fetch for those that nobody is fetching yet.
func (fs *flights[K, V]) share(ctx context.Context, keys []K, overdue func(), fetch fetcher[K, V]) map[K]result[V] {
	if ctx.Err() != nil {
		return failAll[V](keys, unanswered(ctx))
	}
	joined := fs.join(keys, fetch)
	defer fs.leave(joined)
	for fl := range joined {
		defer context.AfterFunc(fl.overdue, overdue)()
	}
	results := make(map[K]result[V], len(keys))
	for fl, taken := range joined {
		select {
		case <-fl.done:
			for _, key := range taken {
				results[key] = fl.results[key]
			}
		case <-ctx.Done():
			maps.Copy(results, failAll[V](taken, unanswered(ctx)))
		}
	}
	return results
}

// join returns the flights to wait for, each with the keys to take from it.
func (fs *flights[K, V]) join(keys []K, fetch fetcher[K, V]) map[*flight[K, V]][]K {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	joined := map[*flight[K, V]][]K{}
	var unasked []K
	for _, key := range keys {
		if fl := fs.active[key]; fl != nil {
			joined[fl] = append(joined[fl], key)
		} else {
			unasked = append(unasked, key)
		}
	}
	if len(unasked) > 0 {
		joined[fs.start(unasked, fetch)] = unasked
	}
	for fl := range joined {
		fl.waiters++
	}
	return joined
}

// start launches a flight that no single caller can cancel. It needs mu.
func (fs *flights[K, V]) start(keys []K, fetch fetcher[K, V]) *flight[K, V] {
	ctx, cancel := context.WithCancel(context.Background())
	overdue, markOverdue := context.WithCancel(context.Background())
	fl := &flight[K, V]{keys: keys, cancel: cancel, overdue: overdue, done: make(chan struct{})}
	if fs.active == nil {
		fs.active = map[K]*flight[K, V]{}
	}
	for _, key := range keys {
		fs.active[key] = fl
	}
	go func() {
		fl.results = fetch(ctx, keys, markOverdue)
		fs.mu.Lock()
		defer fs.mu.Unlock()
		fs.retire(fl)
		close(fl.done)
	}()
	return fl
}

func (fs *flights[K, V]) leave(joined map[*flight[K, V]][]K) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for fl := range joined {
		if fl.waiters--; fl.waiters == 0 {
			fs.retire(fl)
		}
	}
}

// retire ends a flight, so that nobody else joins it. It needs mu.
func (fs *flights[K, V]) retire(fl *flight[K, V]) {
	fl.cancel()
	for _, key := range fl.keys {
		delete(fs.active, key)
	}
	fl.keys = nil
}
