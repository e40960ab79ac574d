package ledger

import (
	"strconv"
	"strings"

	"attest/internal/account"
)

// An OrderEntry is the latest entry about an order.
type OrderEntry struct {
	Entry
	Order  account.Order
	Status account.Status
}

// AsOrder returns the order that an entry is about, if it is about one.
func (e Entry) AsOrder() (OrderEntry, bool) {
	event, ok := e.Event.(account.OrderEvent)
	if !ok {
		return OrderEntry{}, false
	}
	order, status := event.Standing()
	return OrderEntry{e, order, status}, true
}

// OrderAt returns the entry at seq, which is known to be about an order.
func (tx *Tx) OrderAt(seq int64) (OrderEntry, error) {
	entry, err := tx.Entry(seq)
	order, ok := entry.AsOrder()
	if err == nil && !ok {
		err = Damaged("entry %d of account %s should be an order's", seq, tx.Name)
	}
	return order, err
}

// OrderByClientID returns the order of this run that has the id, or nil.
func (tx *Tx) OrderByClientID(id string) (*OrderEntry, error) {
	const query = `SELECT seq FROM orders WHERE account = $1 AND run = $2 AND client_order_id = $3`
	return tx.findOrder(query, tx.Name, tx.State.Number, id)
}

// OrderByID returns the order that has the id, or nil.
func (tx *Tx) OrderByID(id int64) (*OrderEntry, error) {
	return tx.findOrder(`SELECT seq FROM orders WHERE account = $1 AND id = $2`, tx.Name, id)
}

// An OrderFilter picks orders. An empty status, or no symbols, picks any.
type OrderFilter struct {
	Status account.Status
	// Closed leaves out the open orders.
	Closed  bool
	Symbols []account.Symbol
	// The orders' ids lie strictly between After and Before.
	After, Before int64
	Limit         int
}

// Orders lists this run's orders, newest first.
func (tx *Tx) Orders(filter OrderFilter) ([]OrderEntry, error) {
	after := tx.State.OrdersBefore
	if filter.Status == account.StatusOpen {
		after = tx.State.LastOrderID
		if len(tx.State.Open) > 0 {
			after = tx.State.Open[0].ID - 1
		}
	}
	query := `SELECT seq FROM orders WHERE account = $1 AND id > $2 AND id < $3 AND $4 IN (status, '')`
	args := []any{tx.Name, max(after, filter.After), filter.Before, string(filter.Status), filter.Limit}
	if filter.Closed {
		query += ` AND status <> 'open'`
	}
	if filter.Symbols != nil {
		var placeholders []string
		for _, symbol := range filter.Symbols {
			args = append(args, string(symbol))
			placeholders = append(placeholders, "$"+strconv.Itoa(len(args)))
		}
		query += ` AND symbol IN (` + strings.Join(placeholders, ", ") + `)`
	}
	places, err := queryColumn[int64](tx.conn, query+` ORDER BY id DESC LIMIT $5`, args...)
	orders := make([]OrderEntry, len(places))
	for i := 0; i < len(places) && err == nil; i++ {
		orders[i], err = tx.OrderAt(places[i])
	}
	return orders, err
}

func (tx *Tx) findOrder(query string, args ...any) (*OrderEntry, error) {
	var seq int64
	if found, err := tx.Row(query, args...).Scan(&seq); !found {
		return nil, err
	}
	order, err := tx.OrderAt(seq)
	return &order, err
}

func (tx *Tx) indexOrder(event account.OrderEvent, seq int64) error {
	const upsert = `INSERT INTO orders (account, id, run, client_order_id, symbol, status, seq)
		VALUES ($1, $2, $3, nullif($4, ''), $5, $6, $7)
		ON CONFLICT (account, id) DO UPDATE SET status = excluded.status, seq = excluded.seq`
	order, status := event.Standing()
	return tx.Exec(upsert,
		tx.Name, order.ID, int64(tx.State.Number), order.ClientOrderID, string(order.Symbol), string(status), seq)
}
