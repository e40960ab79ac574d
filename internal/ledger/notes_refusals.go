package ledger

import (
	"slices"
	"time"

	"attest/internal/account"
)

// keptRefusals is small, since every order rewrites the notes that hold them.
const keptRefusals = 5

// A Refusal is a refused order in full. The table of refusals has no room for its words,
// and a new column would shut out an older attest at the first refused order.
type Refusal struct {
	Time   time.Time      `json:"time"`
	Seq    int64          `json:"seq"`
	Symbol account.Symbol `json:"symbol,omitempty"`
	Side   account.Side   `json:"side,omitempty"`
	Code   account.Code   `json:"code"`
	// Request is empty if the order could not be read.
	Request string `json:"request,omitempty"`
	Reason  string `json:"reason"`
}

// NoteRefusal keeps a refusal of this moment among the latest few.
func (tx *Tx) NoteRefusal(r Refusal) {
	r.Time, r.Seq = tx.Now, tx.State.Seq
	kept := tx.Notes.Refusals[:min(len(tx.Notes.Refusals), keptRefusals-1)]
	tx.Notes.Refusals, tx.changed = append([]Refusal{r}, kept...), true
}

func (tx *Tx) forgetRefusals(before time.Time) {
	isOld := func(r Refusal) bool { return r.Time.Before(before) }
	tx.Notes.Refusals = slices.DeleteFunc(slices.Clone(tx.Notes.Refusals), isOld)
}
