package ledger

import (
	"slices"
	"time"
)

const (
	// CorrectionMemory is how long a correction waits for its session's next call.
	CorrectionMemory = time.Hour
	// Every transaction reads an account's corrections, so they are few and short.
	maxCorrections     = 16
	maxCorrectionBytes = 1000
)

// A Correction is what the claim check found wrong with a reply, and its session has yet to hear.
type Correction struct {
	Session string   `json:"session"`
	Notes   []string `json:"notes"`
	// Expires is in real time, also on a replay account.
	Expires time.Time `json:"expires"`
}

// OwesCorrection reports whether TakeCorrection is worth a transaction.
func (n Notes) OwesCorrection(session string) bool {
	return slices.ContainsFunc(n.Corrections, func(c Correction) bool { return c.Session == session })
}

// KeepCorrection keeps as many of a reply's notes as fit, in place of any that the session was owed.
func (tx *Tx) KeepCorrection(session string, notes []string) {
	correction, size := Correction{Session: session, Expires: tx.wall.Add(CorrectionMemory)}, 0
	for _, note := range notes {
		if size+len(note) <= maxCorrectionBytes {
			correction.Notes, size = append(correction.Notes, note), size+len(note)
		}
	}
	if correction.Notes == nil {
		return
	}
	tx.TakeCorrection(session)
	kept := append(slices.Clip(tx.Notes.Corrections), correction)
	tx.Notes.Corrections, tx.changed = kept[max(0, len(kept)-maxCorrections):], true
}

// TakeCorrection returns the notes that a session is owed, if any, and forgets them.
func (tx *Tx) TakeCorrection(session string) (notes []string) {
	tx.forgetOldCorrections()
	isOwed := func(c Correction) bool { return c.Session == session }
	if i := slices.IndexFunc(tx.Notes.Corrections, isOwed); i >= 0 {
		notes = tx.Notes.Corrections[i].Notes
	}
	tx.dropCorrections(isOwed)
	return notes
}

func (tx *Tx) forgetOldCorrections() {
	tx.dropCorrections(func(c Correction) bool { return !tx.wall.Before(c.Expires) })
}

func (tx *Tx) dropCorrections(unwanted func(Correction) bool) {
	if slices.ContainsFunc(tx.Notes.Corrections, unwanted) {
		// Other calls share the slice.
		tx.Notes.Corrections, tx.changed = slices.DeleteFunc(slices.Clone(tx.Notes.Corrections), unwanted), true
	}
}
