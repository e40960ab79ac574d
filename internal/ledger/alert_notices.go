package ledger

import (
	"context"
	"encoding/json"
	"time"
)

// maxNotices is how many of an account's latest notices are kept.
const maxNotices = 10_000

// The kinds of notice.
const (
	WrongClaim = "wrong_claim"
	DaySummary = "daily"
)

// A Notice is something that is worth an alert, but has no entry in the journal.
type Notice struct {
	// Number counts the account's notices, and Seq is the length of its journal at the time.
	Number, Seq int64
	Time        time.Time
	Kind        string
	// Reader is whom it is for, or empty for all.
	Reader string
	// Label, unless it is empty, keeps the same reader from getting a second notice with that label.
	Label string
	Body  json.RawMessage
}

// AddNotice numbers and dates a notice. It does nothing in a ledger that has never been watched.
func (tx *Tx) AddNotice(n Notice) error {
	if watched, err := hasAlertTables(tx.schema, tx.conn); !watched || err != nil {
		return err
	}
	if n.Label != "" {
		const same = `SELECT number FROM notices WHERE account = $1 AND reader = $2 AND label = $3`
		if found, err := tx.Row(same, tx.Name, n.Reader, n.Label).Scan(new(int64)); found || err != nil {
			return err
		}
	}
	last, err := lastNotice(tx.conn, tx.Name)
	if err != nil {
		return err
	}
	const add = `INSERT INTO notices (account, number, seq, at, kind, reader, label, body)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`
	err = tx.Exec(add, tx.Name, last+1, tx.State.Seq, tx.Now.UnixMilli(), n.Kind, n.Reader, n.Label, string(n.Body))
	if err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM notices WHERE account = $1 AND number <= $2`, tx.Name, last+1-maxNotices)
}

func lastNotice(c conn, name string) (number int64, err error) {
	err = queryRow(c, `SELECT coalesce(max(number), 0) FROM notices WHERE account = $1`, name).read(&number)
	return number, err
}

// Notices returns up to limit of the notices after a number, in a ledger that is watched.
func (l *Ledger) Notices(ctx context.Context, name string, after int64, limit int) (page []Notice, err error) {
	const query = `SELECT number, seq, at, kind, reader, label, body FROM notices
		WHERE account = $1 AND number > $2 ORDER BY number LIMIT $3`
	err = l.read(ctx, func(c conn) error {
		return c.each(query, []any{name, after, limit}, func(scan Scan) error {
			var (
				n    Notice
				at   int64
				body string
			)
			err := scan(&n.Number, &n.Seq, &at, &n.Kind, &n.Reader, &n.Label, &body)
			n.Time, n.Body = time.UnixMilli(at).UTC(), json.RawMessage(body)
			page = append(page, n)
			return err
		})
	})
	return page, err
}
