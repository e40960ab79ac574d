package session

import (
	"cmp"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
)

// recentFill is how long a fill counts as just done for other sessions.
const recentFill = 10 * time.Minute

// TradeRecord returns the evidence for a claim such as "I bought SOL": whether such
// a trade filled, whether that was recent, and whether the last attempt was refused.
func (s Session) TradeRecord(trade claims.Trade) (record claims.TradeRecord, err error) {
	// succeeded is the seq of the session's last acceptance or fill.
	succeeded, ownFills, err := s.acceptances(trade)
	if err != nil {
		return record, err
	}
	if last := s.tx.State.Traded[trade.Symbol].Last(trade.Side); last > 0 {
		fill, err := s.tx.OrderAt(last)
		if err != nil {
			return record, err
		}
		own, err := s.placed(fill.Order)
		if err != nil {
			return record, err
		}
		if own {
			succeeded = max(succeeded, last)
		}
		record.InRun, record.Recent = true, own || ownFills > 0 || s.tx.Now.Sub(fill.Time) <= recentFill
	}

	// A duplicate is refused because the order did go through, so it does not count.
	var (
		refusedAt int64
		code      string
	)
	refused, err := s.tx.Row(`SELECT seq, code FROM refused WHERE account = $1 AND at >= $2 AND (session = $3 OR $4)
		AND symbol = $5 AND side = $6 AND code <> $7 ORDER BY at DESC, seq DESC LIMIT 1`,
		s.tx.Name, s.tx.State.Started.UnixMilli(), s.id, s.wholeAccount,
		string(trade.Symbol), string(trade.Side), string(account.PossibleDuplicate),
	).Scan(&refusedAt, &code)
	if refused && refusedAt >= succeeded {
		record.RefusalCode = code
	}
	return record, err
}

// acceptances returns the latest entry about the session's orders for a kind of
// trade in this run, and how many of them filled.
func (s Session) acceptances(trade claims.Trade) (latest, filled int64, err error) {
	_, err = s.tx.Row(`SELECT coalesce(max(o.seq), 0), count(CASE WHEN o.status = 'filled' THEN 1 END)
		FROM accepted a JOIN orders o ON o.account = a.account AND o.id = a.order_id
		WHERE a.account = $1 AND a.session = $2 AND a.run = $3 AND a.symbol = $4 AND a.side = $5`,
		s.tx.Name, s.id, int64(s.tx.State.Number), string(trade.Symbol), string(trade.Side)).Scan(&latest, &filled)
	return latest, filled, err
}

// placed reports whether the session placed an order or, for an exit, its parent buy.
func (s Session) placed(order account.Order) (bool, error) {
	if s.wholeAccount {
		return true, nil
	}
	var n int64
	_, err := s.tx.Row(`SELECT count(*) FROM accepted WHERE account = $1 AND session = $2 AND order_id IN ($3, $4)`,
		s.tx.Name, s.id, order.ID, order.Parent).Scan(&n)
	return n > 0, err
}

// Recent returns those of some fills that the session may tell as just done: its own, and any of the last 10 minutes.
func (s Session) Recent(fills []account.Filled) (recent []account.Filled, err error) {
	own, oldest := map[int64]bool{}, s.tx.State.LastOrderID
	for _, fill := range fills {
		oldest = min(oldest, cmp.Or(fill.Order.Parent, fill.Order.ID))
	}
	err = s.tx.Each(`SELECT order_id FROM accepted WHERE account = $1 AND session = $2 AND order_id >= $3`,
		[]any{s.tx.Name, s.id, oldest}, func(scan ledger.Scan) error {
			var id int64
			err := scan(&id)
			own[id] = true
			return err
		})
	for _, fill := range fills {
		if s.wholeAccount || own[fill.Order.ID] || own[fill.Order.Parent] || s.tx.Now.Sub(fill.Time) <= recentFill {
			recent = append(recent, fill)
		}
	}
	return recent, err
}
