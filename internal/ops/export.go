package ops

import (
	"context"
	"errors"
	"fmt"
)

// Export verifies an account and then passes the entries that were found sound
// to use, oldest first. It needs only a Caller. who.Progress follows both steps.
func Export(ctx context.Context, caller Caller, who Request, use func(JournalEntry) error) (*Verified, *Rejection, error) {
	progress := who.Progress
	if progress == nil {
		progress = func(int64, int64) {}
	}
	who.Progress = func(done, total int64) { progress(done, 2*total) }
	verified, rejection, err := Ask[Verified](ctx, caller, who.With("verify", nil))
	if err != nil || rejection != nil {
		return nil, rejection, err
	}

	var last JournalEntry
	for last.Seq < verified.Entries {
		page, rejection, err := Ask[JournalPage](ctx, caller, who.With("read_journal", Args{"from": last.Seq + 1}))
		if err != nil || rejection != nil {
			return nil, rejection, err
		}
		if len(page.Entries) == 0 {
			return nil, nil, errJournalChanged
		}
		for _, entry := range page.Entries[:min(int64(len(page.Entries)), verified.Entries-last.Seq)] {
			if entry.Seq != last.Seq+1 || entry.Seq == verified.Entries && entry.Hash != *verified.Head {
				return nil, nil, errJournalChanged
			}
			if err := use(entry); err != nil {
				return nil, nil, fmt.Errorf("the export stopped at entry %d: %w", entry.Seq, err)
			}
			last = entry
		}
		progress(verified.Entries+last.Seq, 2*verified.Entries)
	}
	return verified, nil, nil
}

var errJournalChanged = errors.New("the journal's past changed during the export, which is incomplete. Run `attest verify`")
