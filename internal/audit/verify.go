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
	r := newReading(books, name)
	err = r.readTo(ctx, cached.LastSeq, options.Receipt, func() bool {
		if options.Progress != nil {
			options.Progress(r.Entries, cached.LastSeq)
		}
		return true
	})
	if err != nil {
		return r.Outcome, err
	}
	return r.conclude(ctx, cached, options.Receipt)
}

// A reading is an audit of a ledger's journal, as far as it has come.
type reading struct {
	Outcome
	index index
}

func newReading(books *ledger.Ledger, name string) reading {
	return reading{Outcome{Fold: Fold{Account: name}}, index{books: books, account: name, open: map[int64]pairing{}}}
}

// readTo folds in the journal up to entry last or to the first bad entry. After each page it asks whether to go on.
func (r *reading) readTo(ctx context.Context, last int64, receipt string, goesOn func() bool) error {
	for page, err := range r.index.books.Pages(ctx, r.Account, cmp.Or(r.Entries, math.MinInt64), last) {
		if err != nil {
			return err
		}
		for _, row := range page {
			if r.Problem = r.addRow(row); r.Problem != nil {
				return nil
			}
			if receipt != "" && strings.HasPrefix(row.Entry.Hash, receipt) {
				r.ReceiptEntry = row.Seq
			}
			if err := r.index.add(ctx, row.Entry, r.State.Number); err != nil {
				return err
			}
		}
		if !goesOn() {
			break
		}
	}
	return nil
}

// conclude compares a journal that has been read with what the ledger caches of it.
func (r *reading) conclude(ctx context.Context, cached ledger.Cached, receipt string) (Outcome, error) {
	o := r.Outcome
	if o.Problem != nil {
		return o, nil
	}
	err := r.index.finish(ctx, o.Fold, cached.Orders)
	o.Problem = cmp.Or(o.compareHead(cached), o.MissReceipt(receipt), o.compareBalances(cached), r.index.problem)
	return o, err
}

func (f *Fold) addRow(row ledger.Parsed) *Problem {
	switch next := f.Entries + 1; {
	case row.Seq > next:
		return problemf(Journal, next, "it is missing, and the journal goes on at entry %d", row.Seq)
	case row.Seq < next:
		return problemf(Journal, row.Seq, "it stands before entry 1, where a journal starts")
	}
	return f.add(row.Entry, row.Err)
}

// MissReceipt returns a problem if a receipt was given and no entry has it.
func (o Outcome) MissReceipt(receipt string) *Problem {
	if receipt == "" || o.ReceiptEntry != 0 {
		return nil
	}
	return problemf(Receipt, o.Entries, "no entry has receipt %s, so the journal was cut short or rewritten, "+
		"or the receipt is mistyped or another account's", receipt)
}
