// Package export reads a whole journal through any api.Caller, local or remote.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/segmentio/encoding/json"

	"attest/internal/api"
)

// Journal verifies an account and then passes the entries that were found sound
// to use, oldest first. who.Progress follows both steps.
func Journal(
	ctx context.Context, caller api.Caller, who api.Request, use func(api.JournalEntry) error,
) (*api.Verified, *api.Rejection, error) {
	progress := who.Progress
	if progress == nil {
		progress = func(int64, int64) {}
	}
	who.Progress = func(done, total int64) { progress(done, 2*total) }
	verified, rejection, err := api.Ask[api.Verified](ctx, caller, who.With("verify", nil))
	if err != nil || rejection != nil {
		return nil, rejection, err
	}

	ctx, cancel := context.WithCancel(ctx)
	var reading sync.WaitGroup
	defer reading.Wait()
	defer cancel()
	// Reading a page takes about as long as writing one out, so the next is read meanwhile.
	next := readPage(ctx, caller, who, 1)
	for seq := int64(0); seq < verified.Entries; reading.Wait() {
		if next.err != nil || next.rejection != nil {
			return nil, next.rejection, next.err
		}
		entries := next.entries[:min(int64(len(next.entries)), verified.Entries-seq)]
		if last := seq + int64(len(entries)); last < verified.Entries {
			reading.Go(func() { next = readPage(ctx, caller, who, last+1) })
		}
		for _, entry := range entries {
			if seq++; entry.Seq != seq || seq == verified.Entries && entry.Hash != *verified.Head {
				return nil, nil, errJournalChanged
			}
			if err := use(entry); err != nil {
				return nil, nil, fmt.Errorf("the export stopped at entry %d: %w", seq, err)
			}
		}
		progress(verified.Entries+seq, 2*verified.Entries)
	}
	return verified, nil, nil
}

// A page has at least one entry, or the reason why it has none.
type page struct {
	entries   []api.JournalEntry
	rejection *api.Rejection
	err       error
}

func readPage(ctx context.Context, caller api.Caller, who api.Request, from int64) page {
	answer, err := caller.Call(ctx, who.With("read_journal", api.Args{"from": from}))
	if err != nil {
		return page{err: err}
	}
	// The usual decoder would take most of an export's time.
	var result api.JournalPage
	if json.Unmarshal(answer, &result) == nil && len(result.Entries) > 0 {
		return page{entries: result.Entries}
	}
	_, rejection, err := api.Decode[api.JournalPage](answer)
	if rejection == nil {
		err = cmp.Or(err, errJournalChanged)
	}
	return page{rejection: rejection, err: err}
}

var errJournalChanged = errors.New(
	"the journal's past changed during the export, which is incomplete. Run `attest verify`")
