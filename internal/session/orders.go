package session

import (
	"time"

	"attest/internal/account"
)

// NoteAccepted remembers that the session's order was accepted just now.
func (s Session) NoteAccepted(order account.Order) error {
	return s.tx.Exec(`INSERT INTO accepted (account, session, request, symbol, side, order_id, run, seq, at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (account, session, request)
		DO UPDATE SET order_id = excluded.order_id, run = excluded.run, seq = excluded.seq, at = excluded.at`,
		s.tx.Name, s.id, order.Key(), string(order.Symbol), string(order.Side), order.ID,
		int64(s.tx.State.Number), s.tx.State.Seq, s.tx.Now.UnixMilli())
}

// NoteRefused remembers that the session's order was refused just now. The
// request may be incomplete, if its arguments could not be read.
func (s Session) NoteRefused(request account.Request, code account.Code) error {
	return s.tx.Exec(`INSERT INTO refused (account, session, symbol, side, code, seq, at)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		s.tx.Name, s.id, string(request.Symbol), string(request.Side), string(code),
		s.tx.State.Seq, s.tx.Now.UnixMilli())
}

// DuplicateOf returns the order, if any, that the session placed with an equal
// request in this run, less than window ago.
func (s Session) DuplicateOf(request account.Request, window time.Duration) (*account.Duplicate, error) {
	var orderID, at int64
	found, err := s.tx.Row(`SELECT order_id, at FROM accepted
		WHERE account = $1 AND session = $2 AND request = $3 AND run = $4`,
		s.tx.Name, s.id, request.Key(), int64(s.tx.State.Number)).Scan(&orderID, &at)
	age := s.tx.Now.Sub(time.UnixMilli(at)).Abs()
	if !found || age >= window {
		return nil, err
	}
	return &account.Duplicate{OrderID: orderID, Age: age, Left: window - age}, nil
}
