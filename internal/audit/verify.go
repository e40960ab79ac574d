package audit

import (
	"cmp"
	"context"
	"math"
	"strings"

	"attest/internal/ledger"
)

// Options are the optional parts of Verify.
type Options struct {
	// Receipt is the start of the hash of an entry that must be in the journal.
	Receipt string
	// Progress is told how many entries have been checked.
	Progress func(done, total int64)
}

// An Outcome is what Verify found.
type Outcome struct {
	Fold
	// ReceiptEntry is the entry that has the receipt, or 0.
	ReceiptEntry int64
	// Problem is nil if everything holds.
	Problem *Problem
}

// Verify audits an account as it stood at one moment. It takes no lock, and what
// is written meanwhile is left for the next time.
func Verify(ctx context.Context, books *ledger.Ledger, name string, options Options) (Outcome, error) {
	cached, err := books.Cached(ctx, name)
	if err != nil {
		return Outcome{}, err
	}
	o := Outcome{Fold: Fold{Account: name}}
	index := &index{books: books, account: name, open: map[int64]pairing{}}
	if err := o.walk(ctx, books, cached.LastSeq, index, options); err != nil || o.Problem != nil {
		return o, err
	}
	err = index.finish(ctx, o.Fold, cached.Orders)
	o.Problem = cmp.Or(o.compareHead(cached), o.MissReceipt(options.Receipt), o.compareBalances(cached), index.problem)
	return o, err
}

// walk folds the journal up to entry last, or to its first bad entry.
func (o *Outcome) walk(ctx context.Context, books *ledger.Ledger, last int64, index *index, options Options) error {
	for after := int64(math.MinInt64); ; after = o.Entries {
		page, err := books.Journal(ctx, o.Account, after)
		if err = cmp.Or(err, ctx.Err()); err != nil || len(page) == 0 {
			return err
		}
		for _, stored := range page {
			if stored.Seq > last {
				return nil
			}
			entry, problem := o.addRow(stored)
			o.Problem = problem
			if problem != nil {
				return nil
			}
			if options.Receipt != "" && strings.HasPrefix(entry.Hash, options.Receipt) {
				o.ReceiptEntry = entry.Seq
			}
			if err := index.add(ctx, entry, o.State.Number); err != nil {
				return err
			}
		}
		if options.Progress != nil {
			options.Progress(o.Entries, last)
		}
	}
}

func (f *Fold) addRow(stored ledger.Stored) (ledger.Entry, *Problem) {
	switch next := f.Entries + 1; {
	case stored.Seq > next:
		return ledger.Entry{}, problemf(Journal, next, "it is missing, and the journal goes on at entry %d", stored.Seq)
	case stored.Seq < next:
		return ledger.Entry{}, problemf(Journal, stored.Seq, "it stands before entry 1, where a journal starts")
	}
	return f.Add(stored.Text, stored.Hash)
}

// MissReceipt returns a problem if a receipt was given and no entry has it.
func (o Outcome) MissReceipt(receipt string) *Problem {
	if receipt == "" || o.ReceiptEntry != 0 {
		return nil
	}
	return problemf(Receipt, o.Entries, "no entry has receipt %s, so the journal was cut short or rewritten, "+
		"or the receipt is mistyped or another account's", receipt)
}
