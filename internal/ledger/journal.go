package ledger

import (
	"context"
	"errors"
	"fmt"

	"attest/internal/account"
)

// journalPage is how many entries one query reads.
const journalPage = 500

// A Stored entry is a row of the journal, unchecked. ParseEntry reads it.
type Stored struct {
	Seq  int64
	Hash string
	Text []byte
}

// Parse is ParseEntry for a reader to whom a bad entry is a fault. Its error follows "the ledger is".
func (s Stored) Parse(name string) (Entry, error) {
	entry, err := ParseEntry(s.Text, s.Hash)
	switch {
	case errors.Is(err, account.ErrNewer):
		return entry, fmt.Errorf("%w (entry %d of account %s: %w)", errNewer, s.Seq, name, err)
	case err != nil:
		return entry, Damaged("entry %d of account %s: %v", s.Seq, name, err)
	}
	return entry, nil
}

// HasEntry reports whether an account's journal has an entry of that hash, with its text intact, in that place.
func (l *Ledger) HasEntry(ctx context.Context, name string, seq int64, hash string) (has bool, err error) {
	const query = `SELECT entry FROM journal WHERE account = $1 AND seq = $2 AND hash = $3 AND ` + isNotUnfinished
	err = l.read(ctx, func(c conn) error {
		var text []byte
		found, err := queryRow(c, query, name, seq, hash).Scan(&text)
		has = found && hashOf(text) == hash
		return err
	})
	return has, err
}

// Journal returns the next entries of an account's journal after a place in it,
// and none at its end. No lock is held between pages, so writers never wait.
func (l *Ledger) Journal(ctx context.Context, name string, after int64) (page []Stored, err error) {
	const query = `SELECT seq, hash, entry FROM journal WHERE account = $1 AND seq > $2
		AND ` + isNotUnfinished + ` ORDER BY seq LIMIT $3`
	err = l.read(ctx, func(c conn) error {
		page, err = queryStored(c, query, name, after, journalPage)
		return err
	})
	return page, err
}

// queryStored runs a query for the seq, hash and entry of some rows of the journal.
func queryStored(c conn, query string, args ...any) (rows []Stored, err error) {
	err = c.each(query, args, func(scan Scan) error {
		var row Stored
		err := scan(&row.Seq, &row.Hash, &row.Text)
		rows = append(rows, row)
		return err
	})
	return rows, err
}
