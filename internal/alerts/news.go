package alerts

import (
	"context"
	"fmt"
	"time"

	"attest/internal/ledger"
)

// maxSteps is how many entries and notices one batch deals with.
const maxSteps = 500

// A step takes a reader past one entry or notice.
type step struct {
	account string
	to      ledger.Place
	// recorded orders the steps of different accounts. In one account it never goes back.
	recorded time.Time
	// alert is nil if the reader has nothing to hear of it.
	alert *Alert
}

// news returns an account's next steps in the order in which they were written. With an
// error come the steps before it.
func news(
	ctx context.Context, books *ledger.Ledger, reader string, of ledger.Snapshot, at ledger.Place,
) (steps []step, err error) {
	// What an import brought happened elsewhere.
	at.Seq = max(at.Seq, of.Notes.ImportedSeq)
	entries, err := books.Journal(ctx, of.Name, at.Seq)
	if err != nil {
		return nil, err
	}
	// Notices are read second, so that none is missing between the entries.
	notices, err := books.Notices(ctx, of.Name, at.Notice, maxSteps)
	if err != nil {
		return nil, err
	}
	var recorded time.Time
	add := func(when time.Time, alert *Alert) {
		if when.After(recorded) {
			recorded = when
		}
		steps = append(steps, step{of.Name, at, recorded, alert})
	}
	for len(steps) < maxSteps {
		switch {
		case len(notices) > 0 && notices[0].Seq <= at.Seq:
			notice := notices[0]
			alert, err := ofNotice(of, notice)
			if err != nil {
				return steps, fmt.Errorf("notice %d of account %s cannot be read: %w", notice.Number, of.Name, err)
			}
			if notice.Reader != "" && notice.Reader != reader {
				alert = nil
			}
			at.Notice, notices = notice.Number, notices[1:]
			add(notice.Time, alert)
		case len(entries) > 0:
			entry, err := entries[0].Parse(of.Name)
			if err != nil {
				return steps, fmt.Errorf("the ledger is %w. Run attest verify", err)
			}
			at.Seq, entries = entries[0].Seq, entries[1:]
			add(entry.Time, ofEntry(of, entry))
		default:
			return steps, nil
		}
	}
	return steps, nil
}
