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
	for more := true; more; {
		if more, err = r.readPage(ctx, cached.LastSeq, options.Receipt); err != nil {
			return r.Outcome, err
		}
		if options.Progress != nil && r.Problem == nil {
			options.Progress(r.Entries, cached.LastSeq)
		}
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

// readPage folds in the next page of the journal, up to entry last or to the first bad entry.
func (r *reading) readPage(ctx context.Context, last int64, receipt string) (more bool, err error) {
	page, err := r.index.books.Journal(ctx, r.Account, cmp.Or(r.Entries, math.MinInt64))
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return false, err
	}
	for _, stored := range page {
		if stored.Seq > last {
			return false, nil
		}
		var entry ledger.Entry
		if entry, r.Problem = r.addRow(stored); r.Problem != nil {
			return false, nil
		}
		if receipt != "" && strings.HasPrefix(entry.Hash, receipt) {
			r.ReceiptEntry = entry.Seq
		}
		if err := r.index.add(ctx, entry, r.State.Number); err != nil {
			return false, err
		}
	}
	return len(page) > 0 && r.Entries < last, nil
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
