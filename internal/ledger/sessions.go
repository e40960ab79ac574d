package ledger

import (
	"time"

	"attest/internal/account"
)

// sessionMemory is how long anything about a session is kept.
const sessionMemory = 90 * 24 * time.Hour

// NoteAccepted remembers that a session's order was accepted just now.
func (tx *Tx) NoteAccepted(session string, order account.Order) error {
	return tx.conn.exec(`INSERT INTO accepted (account, session, request, symbol, side, order_id, run, seq, at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (account, session, request)
		DO UPDATE SET order_id = excluded.order_id, run = excluded.run, seq = excluded.seq, at = excluded.at`,
		tx.Name, session, order.String(), string(order.Symbol), string(order.Side), order.ID,
		int64(tx.State.Number), tx.State.Seq, tx.Now.UnixMilli())
}

// Twin returns the order, if any, that a session had accepted for an equal
// request of this run inside the window.
func (tx *Tx) Twin(session string, request account.Request, window time.Duration) (*account.Twin, error) {
	var orderID, at int64
	err := tx.conn.row(`SELECT order_id, at FROM accepted WHERE account = $1 AND session = $2 AND request = $3 AND run = $4`,
		tx.Name, session, request.String(), int64(tx.State.Number))(&orderID, &at)
	age := tx.Now.Sub(time.UnixMilli(at)).Abs()
	if err != nil || age >= window {
		return nil, ignoreNoRows(err)
	}
	return &account.Twin{OrderID: orderID, Age: age, Left: window - age}, nil
}

// NoteRefused remembers that a session's order was refused just now. The
// request has whatever could be made of the arguments.
func (tx *Tx) NoteRefused(session string, request account.Request, code account.Code) error {
	return tx.conn.exec(`INSERT INTO refused (account, session, symbol, side, code, seq, at) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		tx.Name, session, string(request.Symbol), string(request.Side), string(code), tx.State.Seq, tx.Now.UnixMilli())
}

// forgetOldSessions does its work once a day, in whichever write comes first. A
// replay's rows are dated by its own clock, which may cross years in a minute, so
// they all go together once it has been left alone for as long.
func (tx *Tx) forgetOldSessions() error {
	idle, before := tx.wall.Sub(tx.Notes.Swept), tx.Now.Add(-sessionMemory)
	if idle.Abs() < 24*time.Hour {
		return nil
	}
	isNew := tx.Notes.Swept.IsZero()
	tx.Notes.Swept, tx.changed = tx.wall, true
	if tx.State.Replay != nil {
		if isNew || idle < sessionMemory {
			return nil
		}
		before = tx.Now
	}
	for _, table := range []string{"accepted", "refused", "told", "checked"} {
		if err := tx.conn.exec(`DELETE FROM `+table+` WHERE account = $1 AND at < $2`, tx.Name, before.UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}
