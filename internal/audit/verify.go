package audit

import (
	"cmp"
	"context"
	"iter"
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
	// Sound is given each entry once it has been checked. Its error ends the audit.
	Sound func(ledger.Entry) error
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
	for page, err := range r.pagesTo(ctx, cached.LastSeq) {
		if err == nil {
			err = r.addPage(ctx, page, options)
		}
		if err != nil || r.Problem != nil {
			return r.Outcome, err
		}
		if options.Progress != nil {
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

// pagesTo yields what is yet to be read, up to entry last. A new reading also meets any row before entry 1.
func (r *reading) pagesTo(ctx context.Context, last int64) iter.Seq2[[]ledger.Parsed, error] {
	return r.index.books.Pages(ctx, r.Account, cmp.Or(r.Entries, math.MinInt64), last)
}

// addPage folds in a page, or stops at its first bad entry and sets Problem.
func (r *reading) addPage(ctx context.Context, page []ledger.Parsed, options Options) error {
	for _, row := range page {
		if r.Problem = r.addRow(row); r.Problem != nil {
			return nil
		}
		if options.Receipt != "" && strings.HasPrefix(row.Entry.Hash, options.Receipt) {
			r.ReceiptEntry = row.Seq
		}
		err := r.index.add(ctx, row.Entry, r.State.Number)
		if err == nil && options.Sound != nil {
			err = options.Sound(row.Entry)
		}
		if err != nil {
			return err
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
