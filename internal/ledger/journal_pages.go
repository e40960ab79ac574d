package ledger

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"sync"
)

// A Parsed row of the journal has its entry, or the reason why ParseEntry gave none.
type Parsed struct {
	Seq   int64
	Entry Entry
	Err   error
}

// Pages yields the rows of an account's journal after a place in it, up to and including the place last.
// Reading a page takes as long as folding one, so the next is read while the caller has this.
func (l *Ledger) Pages(ctx context.Context, name string, after, last int64) iter.Seq2[[]Parsed, error] {
	return func(yield func([]Parsed, error) bool) {
		var reading sync.WaitGroup
		defer reading.Wait()
		next, err := l.parsedPage(ctx, name, after, last)
		for err == nil && len(next) > 0 {
			page := next
			reading.Go(func() { next, err = l.parsedPage(ctx, name, page[len(page)-1].Seq, last) })
			if !yield(page, nil) {
				return
			}
			reading.Wait()
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (l *Ledger) parsedPage(ctx context.Context, name string, after, last int64) (page []Parsed, err error) {
	// It runs in a goroutine of its own, where a bug would end a whole server and not just one call.
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("internal error in reading the journal of account %s: %v", name, bug)
		}
	}()
	if after >= last {
		return nil, nil
	}
	rows, err := l.Journal(ctx, name, after)
	page = make([]Parsed, 0, len(rows))
	for _, row := range rows {
		if row.Seq <= last {
			entry, err := ParseEntry(row.Text, row.Hash)
			page = append(page, Parsed{row.Seq, entry, err})
		}
	}
	return page, cmp.Or(err, ctx.Err())
}
