package market

import (
	"context"
	"fmt"
	"sync"
	"time"

	"attest/internal/account"
)

// A memo lets the callers in one process share an answer: while it is awaited, and then
// for as long as a quote would be reused.
type memo[V any] struct {
	// whole is set if the answer is the same whichever symbols are asked about.
	whole bool

	mu      sync.Mutex
	answers map[string]*answer[V]
}

type answer[V any] struct {
	result[V]
	overdue context.Context // ends when the source is overdue
	done    chan struct{}
	cancel  context.CancelFunc
	// These need the memo's lock. kept is set once the request has succeeded.
	waiters int
	kept    *span
}

// get returns the answer about some symbols. The request runs while anyone waits for it.
func (m *memo[V]) get(
	ctx context.Context, v *venue, symbols []account.Symbol, overdue func(),
	fetch func(ctx context.Context, overdue func()) (V, error),
) (value V, err error) {
	if ctx.Err() != nil {
		return value, unanswered(ctx)
	}
	key := ""
	if !m.whole {
		key = fmt.Sprint(symbols)
	}
	a := m.join(v, key, fetch)
	defer m.leave(key, a)
	defer context.AfterFunc(a.overdue, overdue)()
	select {
	case <-a.done:
		return a.value, a.err
	case <-ctx.Done():
		return value, unanswered(ctx)
	}
}

func (m *memo[V]) join(v *venue, key string, fetch func(context.Context, func()) (V, error)) *answer[V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := v.now()
	for other, a := range m.answers {
		if a.kept != nil && !a.kept.covers(now) {
			delete(m.answers, other)
		}
	}
	if a := m.answers[key]; a != nil {
		a.waiters++
		return a
	}
	overdue, markOverdue := context.WithCancel(context.Background())
	ctx, cancel := withDeadline(context.Background())
	a := &answer[V]{overdue: overdue, done: make(chan struct{}), cancel: cancel, waiters: 1}
	if m.answers == nil {
		m.answers = map[string]*answer[V]{}
	}
	m.answers[key] = a
	go func() {
		a.value, a.err = fetch(ctx, markOverdue)
		m.finish(key, a, v.now(), v.cacheFor)
	}()
	return a
}

func (m *memo[V]) finish(key string, a *answer[V], now time.Time, keepFor time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if a.err == nil {
		a.kept = &span{now, keepFor}
	} else {
		m.forget(key, a)
	}
	close(a.done)
}

func (m *memo[V]) leave(key string, a *answer[V]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if a.waiters--; a.waiters > 0 {
		return
	}
	if a.cancel(); a.kept == nil {
		m.forget(key, a)
	}
}

// forget needs mu. The key may have a newer answer by now.
func (m *memo[V]) forget(key string, a *answer[V]) {
	if m.answers[key] == a {
		delete(m.answers, key)
	}
}
