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
	whole   bool
	flights flights[string, V]

	mu      sync.Mutex
	answers map[string]keptAnswer[V]
}

type keptAnswer[V any] struct {
	span
	value V
}

// get returns a venue's answer about some symbols.
func (m *memo[V]) get(
	ctx context.Context, v *venue, symbols []account.Symbol, overdue func(),
	fetch func(ctx context.Context, overdue func()) (V, error),
) (V, error) {
	key := ""
	if !m.whole {
		key = fmt.Sprint(symbols)
	}
	r := m.flights.share(ctx, []string{key}, overdue,
		func(ctx context.Context, _ []string, overdue func()) map[string]result[V] {
			if kept, found := m.recall(key, v.now()); found {
				return map[string]result[V]{key: {value: kept}}
			}
			ctx, cancel := withDeadline(ctx)
			defer cancel()
			value, err := fetch(ctx, overdue)
			if err == nil {
				m.keep(key, keptAnswer[V]{span{v.now(), v.cacheFor}, value})
			}
			return map[string]result[V]{key: {value, err}}
		})[key]
	return r.value, r.err
}

// recall also forgets the answers that have expired.
func (m *memo[V]) recall(key string, now time.Time) (value V, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	dropExpired(m.answers, now)
	kept, found := m.answers[key]
	return kept.value, found
}

func (m *memo[V]) keep(key string, answer keptAnswer[V]) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.answers == nil {
		m.answers = map[string]keptAnswer[V]{}
	}
	m.answers[key] = answer
}
