// Package export reads a whole journal through any api.Caller, local or remote.
package export

import (
	"context"
	"errors"
	"fmt"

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

	var last api.JournalEntry
	for last.Seq < verified.Entries {
		page, rejection, err := readPage(ctx, caller, who.With("read_journal", api.Args{"from": last.Seq + 1}))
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

// readPage is api.Ask with a quicker decoder, since the usual one would take most of an export's time.
func readPage(ctx context.Context, caller api.Caller, request api.Request) (*api.JournalPage, *api.Rejection, error) {
	answer, err := caller.Call(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	if page := new(api.JournalPage); json.Unmarshal(answer, page) == nil && len(page.Entries) > 0 {
		return page, nil, nil
	}
	return api.Decode[api.JournalPage](answer)
}

var errJournalChanged = errors.New(
	"the journal's past changed during the export, which is incomplete. Run `attest verify`")
