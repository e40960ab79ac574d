// Package export reads a whole journal through any api.Caller, local or remote.
package export

import (
	"context"
	"errors"
	"fmt"

	"attest/internal/api"
	"attest/internal/ledger"
)

// Journal verifies an account, and passes the entries that are found sound to use, oldest first.
// It passes them as stored, so they may be of a newer format than this attest can read.
func Journal(
	ctx context.Context, caller api.Caller, who api.Request, use func(api.JournalEntry) error,
) (*api.Verified, *api.Rejection, error) {
	return read(ctx, caller, who, func(entry ledger.Entry) error {
		return use(api.JournalEntry{Seq: entry.Seq, Hash: entry.Hash, Text: entry.Text})
	}, use)
}

// Entries is Journal for a caller that needs the events.
func Entries(
	ctx context.Context, caller api.Caller, who api.Request, use func(ledger.Entry) error,
) (*api.Verified, *api.Rejection, error) {
	return read(ctx, caller, who, use, func(stored api.JournalEntry) error {
		entry, err := ledger.ParseEntry([]byte(stored.Text), stored.Hash)
		if err != nil {
			return err
		}
		return use(entry)
	})
}

// read takes a local ledger's entries from the verification itself. A server's have to be fetched after it.
func read(
	ctx context.Context, caller api.Caller, who api.Request,
	useLocal func(ledger.Entry) error, useFetched func(api.JournalEntry) error,
) (*api.Verified, *api.Rejection, error) {
	var seq int64
	who.Sound = func(entry ledger.Entry) error {
		seq = entry.Seq
		return stoppedAt(seq, useLocal(entry))
	}
	verified, rejection, err := api.Ask[api.Verified](ctx, caller, who.With("verify", nil))
	if err != nil || rejection != nil {
		return nil, rejection, err
	}
	for seq < verified.Entries {
		request := who.With("read_journal", api.Args{"from": seq + 1})
		page, rejection, err := api.Ask[api.JournalPage](ctx, caller, request)
		if err != nil || rejection != nil {
			return nil, rejection, err
		} else if len(page.Entries) == 0 {
			return nil, nil, errJournalChanged
		}
		for _, entry := range page.Entries[:min(int64(len(page.Entries)), verified.Entries-seq)] {
			if seq++; entry.Seq != seq || seq == verified.Entries && entry.Hash != *verified.Head {
				return nil, nil, errJournalChanged
			}
			if err := useFetched(entry); err != nil {
				return nil, nil, stoppedAt(seq, err)
			}
		}
		if who.Progress != nil {
			who.Progress(seq, verified.Entries)
		}
	}
	return verified, nil, nil
}

func stoppedAt(seq int64, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("the export stopped at entry %d: %w", seq, cause)
}

var errJournalChanged = errors.New(
	"the journal's past changed during the export, which is incomplete. Run `attest verify`")
