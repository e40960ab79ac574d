package ops

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"attest/internal/audit"
	"attest/internal/broker"
	"attest/internal/ledger"
)

const minReceiptDigits, maxReceiptDigits = 16, 64

// Verified is the answer of verify.
type Verified struct {
	OK bool `json:"ok"`
	// Entries, Fills and Head describe the journal as far as it is sound.
	Entries int64   `json:"entries"`
	Fills   int64   `json:"fills"`
	Head    *string `json:"head"`
	// ReceiptEntry is the entry that has the receipt asked about.
	ReceiptEntry int64 `json:"receipt_entry,omitempty"`
	// Problem is null if OK.
	Problem *audit.Problem `json:"problem"`
	Common
}

// A JournalPage is the answer of read_journal. It is empty past the last entry.
type JournalPage struct {
	Entries []JournalEntry `json:"entries"`
	Common
}

// A JournalEntry is an entry as it is stored, unchecked.
type JournalEntry struct {
	Seq  int64  `json:"seq"`
	Hash string `json:"hash"`
	Text string `json:"text"`
}

func journalOperations() []Operation {
	return []Operation{{
		Name: "verify", Role: Viewer, run: verify,
		Description: "Check the journal's chain, work every fill out again, and compare the result with the balances.",
		Params:      []Param{{Name: "receipt", Type: Text, Description: "A fill's receipt, or an earlier head hash, that must be in the journal."}},
	}, {
		Name: "read_journal", Role: Viewer, run: readJournal,
		Description: "Read a page of the journal's entries as they are stored, oldest first.",
		Params:      []Param{{Name: "from", Type: Integer, Description: "The seq of the first entry to return. The default is 1."}},
	}}
}

func verify(ctx context.Context, c *call) (Result, error) {
	receipt := strings.ToLower(c.args.text("receipt"))
	if receipt != "" && (len(receipt) < minReceiptDigits || len(receipt) > maxReceiptDigits || strings.Trim(receipt, "0123456789abcdef") != "") {
		c.args.fail("receipt must be the %d hex digits from a fill's result, or a whole hash, not %.70q.", minReceiptDigits, c.args.text("receipt"))
	}
	if c.args.refusal != nil {
		return Reject(c.args.refusal), nil
	}
	outcome, err := audit.Verify(ctx, c.broker.Ledger, c.broker.Account, audit.Options{Receipt: receipt, Progress: c.request.Progress})
	// Opening the default account here would stand in the way of importing it.
	if errors.Is(err, ledger.ErrNoAccount) && c.broker.Account == broker.DefaultAccount {
		outcome.Problem = outcome.MissReceipt(receipt)
	} else if err != nil {
		return nil, err
	}
	result := &Verified{OK: outcome.Problem == nil, Entries: outcome.Entries, Fills: outcome.Fills, ReceiptEntry: outcome.ReceiptEntry, Problem: outcome.Problem}
	if outcome.Entries > 0 {
		result.Head = &outcome.Head
	}
	switch {
	case !result.OK:
		result.Common = summarize("Verification failed: %s.", outcome.Problem)
	case outcome.Entries == 0:
		result.Common = summarize("There is nothing to verify: the account has not been used yet.")
	default:
		result.Common = summarize("Verified %s: the chain is whole, every fill follows from its inputs, and the balances agree.", extent(outcome.Fold))
	}
	return result, nil
}

// extent says how long a journal is: "12 entries with 1 fill".
func extent(f audit.Fold) string {
	entries, fills := "entries", "fills"
	if f.Entries == 1 {
		entries = "entry"
	}
	if f.Fills == 1 {
		fills = "fill"
	}
	return fmt.Sprintf("%d %s with %d %s", f.Entries, entries, f.Fills, fills)
}

func readJournal(ctx context.Context, c *call) (Result, error) {
	from := c.args.count("from", 1, math.MaxInt64)
	if c.args.refusal != nil {
		return Reject(c.args.refusal), nil
	}
	page, err := c.broker.Ledger.Journal(ctx, c.broker.Account, from-1)
	if err == nil && len(page) == 0 && c.broker.Account != broker.DefaultAccount {
		_, err = c.broker.Ledger.Cached(ctx, c.broker.Account)
	}
	result := &JournalPage{Entries: make([]JournalEntry, len(page)), Common: summarize("Entries listed, oldest first: %d.", len(page))}
	for i, stored := range page {
		result.Entries[i] = JournalEntry{stored.Seq, stored.Hash, string(stored.Text)}
	}
	return result, err
}
