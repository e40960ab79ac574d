package ledger

import (
	"context"
	"errors"
	"fmt"
)

// errOutdated means that an account's cached state is of an older version. It may
// lack fields, so it is never used: the journal is folded again instead.
var errOutdated = errors.New("its balances keep being rewritten by an older attest. Upgrade that one too")

// maxRefolds bounds how often one call folds a journal again, since an older
// attest that shares the ledger puts its own version back with each write.
const maxRefolds = 3

// upToDate runs attempt. If the account's cache is outdated, it rebuilds that and tries again.
func (l *Ledger) upToDate(ctx context.Context, name string, attempt func() error) error {
	for range maxRefolds {
		if err := attempt(); !errors.Is(err, errOutdated) {
			return err
		}
		if err := l.refold(ctx, name); err != nil {
			return err
		}
	}
	return attempt()
}

// refold replaces an outdated cache with the state that the journal folds to. It
// reads the journal first with no lock held, so other accounts go on trading.
func (l *Ledger) refold(ctx context.Context, name string) error {
	folded := Snapshot{Name: name}
	for {
		page, err := l.Journal(ctx, name, folded.State.Seq)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		} else if len(page) == 0 {
			return l.keepFolded(ctx, folded)
		}
		for _, stored := range page {
			entry, err := stored.Parse(name)
			if err == nil {
				err = folded.fold(entry)
			}
			if err != nil {
				return l.explain(err)
			}
		}
	}
}

// keepFolded stores a folded state or, in a ledger that cannot be written, keeps it in memory.
func (l *Ledger) keepFolded(ctx context.Context, folded Snapshot) error {
	// A write that fails late has already folded more into its state.
	spare := folded
	spare.State = folded.State.Clone()
	if err := l.replaceOutdated(ctx, folded); !errors.Is(err, ErrUnwritable) {
		return err
	}
	return l.read(ctx, func(c conn) error {
		row, now, err := l.engine.readAccount(c, spare.Name)
		if err != nil {
			return err
		}
		tx := l.newTx(c, spare.Name, now)
		if err := tx.load(row); !errors.Is(err, errOutdated) {
			return err
		}
		if err = tx.adopt(spare); err == nil {
			l.memos.keep(row, tx.Snapshot)
		}
		return err
	})
}

// replaceOutdated stores a folded state, unless another process has got there first.
func (l *Ledger) replaceOutdated(ctx context.Context, folded Snapshot) error {
	return l.locked(ctx, folded.Name, synced, func(tx *Tx, row accountRow) error {
		if err := tx.load(row); !errors.Is(err, errOutdated) {
			return err
		}
		return tx.adopt(folded)
	})
}

// adopt folds the rest of the journal, and makes the result the account's state.
func (tx *Tx) adopt(folded Snapshot) error {
	// An older attest may have added entries meanwhile. If the entries never reach the
	// account's head, the journal is damaged and must not replace the balances.
	for folded.Head != tx.Head {
		entry, err := tx.Entry(folded.State.Seq + 1)
		if err == nil {
			err = folded.fold(entry)
		}
		if err != nil {
			return fmt.Errorf("%w (attest verify says more)", err)
		}
	}
	tx.State, tx.changed = folded.State, true
	return nil
}

func (s *Snapshot) fold(entry Entry) error {
	if entry.Prev != s.Head || entry.Seq != s.State.Seq+1 {
		return Damaged("the journal of account %s breaks at entry %d", s.Name, s.State.Seq+1)
	}
	if err := s.State.Apply(entry.Event); err != nil {
		return Damaged("entry %d of account %s does not fit the books: %v", entry.Seq, s.Name, err)
	}
	s.Head = entry.Hash
	return nil
}
