package session

import (
	"time"

	"attest/internal/account"
	"attest/internal/claims"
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
	var refusedAt int64
	refused, err := s.tx.Row(`SELECT seq, code FROM refused WHERE account = $1 AND at >= $2 AND (session = $3 OR $4)
		AND symbol = $5 AND side = $6 AND code <> $7 ORDER BY at DESC, seq DESC LIMIT 1`,
		s.tx.Name, s.tx.State.Started.UnixMilli(), s.id, s.wholeAccount,
		string(trade.Symbol), string(trade.Side), string(account.PossibleDuplicate),
	).Scan(&refusedAt, &record.RefusalCode)
	record.LastRefused = refused && refusedAt >= succeeded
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
