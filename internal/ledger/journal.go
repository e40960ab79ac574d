package ledger

import (
	"context"
	"database/sql"
)

// journalPage is how many entries one query reads.
const journalPage = 500

// A Stored entry is a row of the journal, unchecked. ParseEntry reads it.
type Stored struct {
	Seq  int64
	Hash string
	Text []byte
}

// Journal returns the next entries of an account's journal after a place in it,
// and none at its end. Reading page by page holds nothing that writers wait for.
func (l *Ledger) Journal(ctx context.Context, name string, after int64) (page []Stored, err error) {
	err = l.withConn(ctx, func(c *conn) error {
		return c.each(`SELECT seq, hash, entry FROM journal WHERE account = $1 AND seq > $2 ORDER BY seq LIMIT $3`,
			[]any{name, after, journalPage}, func(rows *sql.Rows) error {
				var stored Stored
				err := rows.Scan(&stored.Seq, &stored.Hash, &stored.Text)
				page = append(page, stored)
				return err
			})
	})
	return page, err
}
