package ledger

import (
	"database/sql"
	"encoding/json"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
)

const (
	// toldMemory is how long a figure that attest gave may be repeated.
	toldMemory = 2 * time.Minute
	maxTold    = 500
	// recentFill is how long a fill counts as just done for other sessions.
	recentFill = 10 * time.Minute
	// maxMistakes is how many wrong figures of one reply are kept. All are counted.
	maxMistakes = 50
)

// An Audience is whose history a reply is judged by: one session's or, where a
// host cannot name the session, the whole account's.
type Audience struct {
	Session string
	Anyone  bool
}

// NoteTold remembers figures that a session was given while the last entry that
// moved money was movedSeq.
func (tx *Tx) NoteTold(session string, movedSeq int64, figures []claims.Figure) error {
	text, err := json.Marshal(figures)
	if err != nil {
		return err
	}
	if err := tx.conn.exec(`DELETE FROM told WHERE account = $1 AND at < $2`, tx.Name, tx.Now.Add(-toldMemory).UnixMilli()); err != nil {
		return err
	}
	return tx.conn.exec(`INSERT INTO told (account, session, figures, moved_seq, at) VALUES ($1, $2, $3, $4, $5)`,
		tx.Name, session, string(text), movedSeq, tx.Now.UnixMilli())
}

// Told returns the figures that an audience was given lately, with no fill since.
func (tx *Tx) Told(to Audience) (told []claims.Figure, err error) {
	since := tx.Now.Add(-toldMemory)
	// A fill's own P&L is read from the journal, which spares each order a write.
	if fills := tx.State.RecentFills; len(fills) > 0 && fills[len(fills)-1] == tx.State.MovedSeq {
		entry, err := tx.Entry(tx.State.MovedSeq)
		if err != nil {
			return nil, err
		}
		if fill, _ := entry.Event.(account.Filled); fill.Order.Side == account.Sell && !entry.Time.Before(since) {
			told = append(told, claims.Figure{Field: claims.RealizedPnL, Value: fill.Realized})
		}
	}
	err = tx.conn.each(`SELECT figures FROM told WHERE account = $1 AND at >= $2 AND moved_seq = $3 AND (session = $4 OR $5)
		ORDER BY at DESC LIMIT $6`, []any{tx.Name, since.UnixMilli(), tx.State.MovedSeq, to.Session, to.Anyone, maxTold},
		func(rows *sql.Rows) error {
			var figures []claims.Figure
			err := rows.Scan(jsonColumn{&figures})
			told = append(told, figures...)
			return err
		})
	return told, err
}

// TradeRecord says whether a kind of trade has happened, as far as an audience
// could mean it.
func (tx *Tx) TradeRecord(of Audience, trade claims.Trade) (record claims.TradeRecord, err error) {
	symbol, side := string(trade.Symbol), string(trade.Side)
	// succeeded is the audience's last acceptance or fill, as a length of the journal.
	var succeeded, filled int64
	err = tx.conn.row(`SELECT coalesce(max(o.seq), 0), count(CASE WHEN o.status = 'filled' THEN 1 END)
		FROM accepted a JOIN orders o ON o.account = a.account AND o.id = a.order_id
		WHERE a.account = $1 AND a.session = $2 AND a.run = $3 AND a.symbol = $4 AND a.side = $5`,
		tx.Name, of.Session, int64(tx.State.Number), symbol, side)(&succeeded, &filled)
	if err != nil {
		return record, err
	}
	if last := tx.State.Traded[trade.Symbol].Last(trade.Side); last > 0 {
		fill, err := tx.OrderAt(last)
		if err != nil {
			return record, err
		}
		own, err := tx.placedBy(of, fill.Order)
		if err != nil {
			return record, err
		}
		if own {
			succeeded = max(succeeded, last)
		}
		record.InRun, record.Recent = true, own || filled > 0 || tx.Now.Sub(fill.Time) <= recentFill
	}

	// A duplicate is refused because the order did go through.
	var refused int64
	err = tx.conn.row(`SELECT seq, code FROM refused WHERE account = $1 AND at >= $2 AND (session = $3 OR $4)
		AND symbol = $5 AND side = $6 AND code <> $7 ORDER BY at DESC, seq DESC LIMIT 1`,
		tx.Name, tx.State.Started.UnixMilli(), of.Session, of.Anyone, symbol, side, string(account.PossibleDuplicate))(&refused, &record.RefusalCode)
	record.LastRefused = err == nil && refused >= succeeded
	return record, ignoreNoRows(err)
}

// placedBy reports whether an order, or the buy that it is an exit of, came
// from the audience.
func (tx *Tx) placedBy(audience Audience, order account.Order) (bool, error) {
	if audience.Anyone {
		return true, nil
	}
	var n int64
	err := tx.conn.row(`SELECT count(*) FROM accepted WHERE account = $1 AND session = $2 AND order_id IN ($3, $4)`,
		tx.Name, audience.Session, order.ID, order.Parent)(&n)
	return n > 0, err
}

// NoteChecked adds a reply's verdicts to the tally.
func (tx *Tx) NoteChecked(report claims.Report) error {
	mistakes, err := json.Marshal(report.Wrong[:min(len(report.Wrong), maxMistakes)])
	if err != nil {
		return err
	}
	return tx.conn.exec(`INSERT INTO checked (account, figures, wrong, mistakes, at) VALUES ($1, $2, $3, $4, $5)`,
		tx.Name, report.Checked, len(report.Wrong), string(mistakes), tx.Now.UnixMilli())
}

// A jsonColumn scans a column of JSON text into a Go value.
type jsonColumn struct{ into any }

func (c jsonColumn) Scan(column any) error {
	text, _ := column.(string)
	if json.Unmarshal([]byte(text), c.into) != nil {
		return damaged("a stored value is not the JSON that attest wrote")
	}
	return nil
}
