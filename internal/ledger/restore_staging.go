package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"strconv"
)

// One transaction of an import writes this many entries, or about this much of their text.
const (
	stagedEntries = 1000
	stagedBytes   = 1 << 20
)

// A staging writes an import in short transactions, hidden behind its mark, and shows the
// account in the last. Entries are applied with no lock held, by a Tx whose writes are put off.
type staging struct {
	unfinishedImport
	ledger *Ledger
	turns  turns
	tx     *Tx
	first  Entry

	// These describe the entries that wait for the next transaction.
	waiting   *deferredConn
	bytes     int
	clientIDs map[clientIDInRun]bool
}

type clientIDInRun struct {
	run int
	id  string
}

func (l *Ledger) newStaging(ctx context.Context, name string) *staging {
	s := &staging{
		unfinishedImport: unfinishedImport{name, markPrefix + rand.Text()},
		ledger:           l,
		turns:            turns{ledger: l},
		waiting:          &deferredConn{read: func(use func(conn) error) error { return l.read(ctx, use) }},
		clientIDs:        map[clientIDInRun]bool{},
	}
	s.tx = &Tx{Snapshot: Snapshot{Name: name}, conn: s.waiting, memos: &l.memos, durable: true}
	return s
}

func (s *staging) add(ctx context.Context, entry Entry) error {
	if err := s.noteClientID(entry); err != nil {
		return err
	}
	if err := s.tx.restore(entry); err != nil {
		// The rows that it met may be those of an import that has overtaken this one.
		return cmp.Or(s.ledger.write(ctx, synced, s.renewMark), err)
	}
	switch s.bytes += len(entry.Text); {
	case entry.Seq == 1:
		s.first = entry
		return s.begin(ctx)
	case entry.Seq%stagedEntries == 0, s.bytes > stagedBytes:
		return s.writeWaiting(ctx)
	}
	return nil
}

// noteClientID finds an id that is reused among the waiting entries, which no query can see yet.
func (s *staging) noteClientID(entry Entry) error {
	o, isOrder := entry.AsOrder()
	if !isOrder || o.Order.ID <= s.tx.State.LastOrderID || o.Order.ClientOrderID == "" {
		return nil
	}
	id := clientIDInRun{s.tx.State.Number, o.Order.ClientOrderID}
	if s.clientIDs[id] {
		return ErrClientIDReused
	}
	s.clientIDs[id] = true
	return nil
}

// begin writes the first entry, and turns it into the mark.
func (s *staging) begin(ctx context.Context) error {
	return s.ledger.create(ctx, s.name, "", func(tx *Tx) error {
		if err := s.waiting.runOn(tx.conn); err != nil {
			return err
		}
		if err := tx.Exec(replaceFirstEntry, s.name, s.mark, strconv.FormatInt(tx.Now.UnixMilli(), 10)); err != nil {
			return err
		}
		// The row was there only to keep others off the name during this transaction.
		return tx.Exec(`DELETE FROM accounts WHERE name = $1`, s.name)
	})
}

const replaceFirstEntry = `UPDATE journal SET hash = $2, entry = $3 WHERE account = $1 AND seq = 1`

func (s *staging) writeWaiting(ctx context.Context) error {
	s.bytes = 0
	clear(s.clientIDs)
	return s.turns.take(ctx, func() error {
		return s.ledger.write(ctx, synced, func(c conn) error {
			if err := s.renewMark(c); err != nil {
				return err
			}
			return s.waiting.runOn(c)
		})
	})
}

// finish writes the last entries and the account's row. Only then does the ledger take a newer format.
func (s *staging) finish(ctx context.Context) error {
	if err := s.tx.Exec(replaceFirstEntry, s.name, s.first.Hash, s.first.Text); err != nil {
		return err
	}
	return s.ledger.writeAccount(ctx, synced, func(c conn) (*Tx, error) {
		tx, err := s.ledger.claimName(c, s.name, "")
		if err != nil {
			return nil, err
		}
		if err := s.renewMark(c); err != nil {
			return nil, err
		}
		tx.Snapshot, tx.changed = s.tx.Snapshot, true
		tx.Notes.Imported, tx.Notes.ImportedSeq = tx.Now, tx.State.Seq
		if tx.State.Replay != nil {
			tx.SetClock(tx.HeadTime)
		}
		return tx, s.waiting.runOn(c)
	})
}

// renewMark dates the import's mark, which locks it until the transaction ends. If the mark
// is gone, so are the rows, and the import must write no more.
func (s *staging) renewMark(c conn) error {
	const renew = `UPDATE journal SET entry = $3 WHERE account = $1 AND seq = 1 AND hash = $2 RETURNING seq`
	now, err := s.ledger.engine.now(c)
	if err != nil {
		return err
	}
	found, err := queryRow(c, renew, s.name, s.mark, strconv.FormatInt(now.UnixMilli(), 10)).Scan(new(int64))
	if err == nil && !found {
		return ErrOvertaken
	}
	return err
}
