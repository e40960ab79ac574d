package dashboard

import (
	"encoding/json"
	"sync"
	"time"
)

// An answer is reused for restFactor times as long as it took, so that reading
// a long journal again never fills more than a twentieth of the time.
const (
	restFactor   = 20
	shortestRest = 5 * time.Second
)

// A memo keeps the latest answer to each question about each account.
type memo struct {
	answers sync.Map
}

type memoKey struct{ account, question string }

type keptAnswer struct {
	// mu makes those who ask at the same time wait for one piece of work.
	mu    sync.Mutex
	json  json.RawMessage
	until time.Time
}

func (m *memo) get(key memoKey, work func() (json.RawMessage, error)) (json.RawMessage, error) {
	found, _ := m.answers.LoadOrStore(key, new(keptAnswer))
	kept := found.(*keptAnswer)
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if began := time.Now(); began.After(kept.until) {
		answer, err := work()
		if err != nil {
			return nil, err
		}
		kept.json, kept.until = answer, time.Now().Add(max(shortestRest, restFactor*time.Since(began)))
	}
	return kept.json, nil
}
