package ledger

import (
	"context"
	"time"

	"attest/internal/account"
)

// Cached is what the ledger holds of an account beside its journal, unchecked.
type Cached struct {
	Head     string
	HeadTime time.Time
	// State and Notes are JSON. They are nil if the account's row is gone.
	State, Notes []byte
	// LastSeq is the highest place in the journal, and Orders counts the rows of its index.
	LastSeq, Orders int64
}

// Cached reads an account as of one moment. Unlike View it accepts books that
// do not balance, so that an audit can say what is wrong with them.
func (l *Ledger) Cached(ctx context.Context, name string) (cached Cached, err error) {
	// The outer join gives a row even if the account's own is gone.
	const query = `SELECT coalesce(head, ''), coalesce(head_time, 0), state, notes, last_seq,
			(SELECT count(*) FROM orders WHERE account = $1)
		FROM (SELECT coalesce(max(seq), 0) AS last_seq FROM journal WHERE account = $1) AS written
		LEFT JOIN accounts ON name = $1 WHERE ` + isNotUnfinished
	var headTime int64
	err = l.read(ctx, func(c conn) error {
		return queryRow(c, query, name).
			read(&cached.Head, &headTime, &cached.State, &cached.Notes, &cached.LastSeq, &cached.Orders)
	})
	cached.HeadTime = time.UnixMilli(headTime).UTC()
	if err == nil && cached.State == nil && cached.LastSeq == 0 {
		err = ErrNoAccount
	}
	return cached, err
}

// Indexed is a row of the index of orders, unchecked.
type Indexed struct {
	ID            int64          `json:"id"`
	Run           int            `json:"run"`
	ClientOrderID string         `json:"client_order_id"`
	Symbol        account.Symbol `json:"symbol"`
	Status        account.Status `json:"status"`
	Seq           int64          `json:"seq"`
}

// Index returns the next rows of an account's index of orders, from an id on.
func (l *Ledger) Index(ctx context.Context, name string, from int64) (page []Indexed, err error) {
	const query = `SELECT id, run, coalesce(client_order_id, ''), symbol, status, seq FROM orders
		WHERE account = $1 AND id >= $2 ORDER BY id LIMIT $3`
	err = l.read(ctx, func(c conn) error {
		return c.each(query, []any{name, from, journalPage}, func(scan Scan) error {
			var row Indexed
			err := scan(&row.ID, &row.Run, &row.ClientOrderID, &row.Symbol, &row.Status, &row.Seq)
			page = append(page, row)
			return err
		})
	})
	return page, err
}
