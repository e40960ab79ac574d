package ledger

import (
	"hash/fnv"
	"slices"
	"time"

	"attest/internal/account"
)

// maxLatestOrders is how many of an account's orders a new one is compared with for a warning.
const maxLatestOrders = 20

// A LatestOrder is an order that any session had accepted a moment ago. It is terse,
// since the notes are written with every order.
type LatestOrder struct {
	// Key is a hash of the request's key.
	Key       uint64 `json:"k"`
	ID        int64  `json:"id"`
	UnixMilli int64  `json:"at"`
}

func hashKey(r account.Request) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(r.Key()))
	return hash.Sum64()
}

func (tx *Tx) ageOf(o LatestOrder) time.Duration {
	return tx.Now.Sub(time.UnixMilli(o.UnixMilli)).Abs()
}

// NoteLatest remembers a new order for the length of a window.
func (tx *Tx) NoteLatest(order account.Order, window time.Duration) {
	kept := tx.Notes.Latest[max(0, len(tx.Notes.Latest)-maxLatestOrders+1):]
	kept = append(slices.Clone(kept), LatestOrder{hashKey(order.Request), order.ID, tx.Now.UnixMilli()})
	tx.Notes.Latest = slices.DeleteFunc(kept, func(o LatestOrder) bool { return tx.ageOf(o) >= window })
	tx.changed = true
}

// EqualOrder returns the latest order of this run that had an equal request less than
// window ago, whoever placed it and under whatever id. It is nil if there is none.
func (tx *Tx) EqualOrder(r account.Request, window time.Duration) *account.Duplicate {
	key := hashKey(r)
	for _, o := range slices.Backward(tx.Notes.Latest) {
		if age := tx.ageOf(o); o.Key == key && o.ID > tx.State.OrdersBefore && age < window {
			return &account.Duplicate{OrderID: o.ID, Age: age, Left: window - age}
		}
	}
	return nil
}
