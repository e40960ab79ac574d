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
	succeeded, ownFilled, err := s.acceptances(trade)
	if err != nil {
		return record, err
	}
	if last := s.tx.State.Traded[trade.Symbol].Last(trade.Side); last > 0 {
		fill, err := s.tx.OrderAt(last)
		if err != nil {
			return record, err
		}
		placed, err := s.placedSince(cmp.Or(fill.Order.Parent, fill.Order.ID))
		if err != nil {
			return record, err
		}
		own := placed(fill.Order)
		if own {
			succeeded = max(succeeded, last)
		}
		record.InRun, record.Own = true, own || ownFilled
		record.Recent = record.Own || s.tx.Now.Sub(fill.Time) <= recentFill
	}

	refused, err := s.lastRefusal(trade)
	if refused.seq >= succeeded {
		record.RefusalCode = refused.code
	}
	return record, err
}

// A refusal has the length of the journal at the time. It is zero if there was none.
type refusal struct {
	seq  int64
	code string
}

// lastRefusal returns the session's last refusal of a kind of trade in this run.
// A duplicate is refused because the order did go through, so it does not count.
func (s Session) lastRefusal(trade claims.Trade) (r refusal, err error) {
	if s.seen != nil {
		return s.seenRefusal(trade)
	}
	_, err = s.tx.Row(`SELECT seq, code FROM refused WHERE account = $1 AND at >= $3 AND (`+inFamily+` OR $4)
		AND symbol = $5 AND side = $6 AND code <> $7 ORDER BY at DESC, seq DESC LIMIT 1`,
		s.tx.Name, s.id, s.tx.State.Started.UnixMilli(), s.wholeAccount,
		string(trade.Symbol), string(trade.Side), string(account.PossibleDuplicate),
	).Scan(&r.seq, &r.code)
	return r, err
}

// RefusedSymbols lists what any session has had an order refused for in this run, as far as that is remembered.
func RefusedSymbols(tx *ledger.Tx) (symbols []account.Symbol, err error) {
	err = tx.Each(`SELECT DISTINCT symbol FROM refused WHERE account = $1 AND at >= $2`,
		[]any{tx.Name, tx.State.Started.UnixMilli()}, func(scan ledger.Scan) error {
			var symbol string
			err := scan(&symbol)
			symbols = append(symbols, account.Symbol(symbol))
			return err
		})
	return symbols, err
}

// acceptances returns the latest entry about the session's orders for a kind of
// trade in this run, and whether any of them filled.
func (s Session) acceptances(trade claims.Trade) (latest int64, filled bool, err error) {
	if s.seen != nil {
		return s.seenAcceptances(trade)
	}
	var fills int64
	_, err = s.tx.Row(`SELECT coalesce(max(o.seq), 0), count(CASE WHEN o.status = 'filled' THEN 1 END)
		FROM accepted a JOIN orders o ON o.account = a.account AND o.id = a.order_id
		WHERE a.account = $1 AND `+inFamily+` AND a.run = $3 AND a.symbol = $4 AND a.side = $5`,
		s.tx.Name, s.id, int64(s.tx.State.Number), string(trade.Symbol), string(trade.Side)).Scan(&latest, &fills)
	return latest, fills > 0, err
}

// placedSince returns a test of whether the session placed an order or, for an exit, its
// parent buy. The test holds for ids from oldest on.
func (s Session) placedSince(oldest int64) (func(account.Order) bool, error) {
	switch {
	case s.seen != nil:
		return s.seen.placed, nil
	case s.wholeAccount:
		return func(account.Order) bool { return true }, nil
	}
	own := map[int64]bool{}
	err := s.tx.Each(`SELECT order_id FROM accepted WHERE account = $1 AND `+inFamily+` AND order_id >= $3`,
		[]any{s.tx.Name, s.id, oldest}, func(scan ledger.Scan) error {
			var id int64
			err := scan(&id)
			own[id] = true
			return err
		})
	return func(o account.Order) bool { return own[o.ID] || own[o.Parent] }, err
}

// Recent returns those fills among some orders that the session may tell as just done: its own,
// and any that was booked in the last 10 minutes.
func (s Session) Recent(orders []ledger.OrderEntry) (recent []account.Filled, err error) {
	oldest := s.tx.State.LastOrderID
	for _, entry := range orders {
		oldest = min(oldest, cmp.Or(entry.Order.Parent, entry.Order.ID))
	}
	placed, err := s.placedSince(oldest)
	for _, entry := range orders {
		fill, filled := entry.Event.(account.Filled)
		if filled && (placed(fill.Order) || s.tx.Now.Sub(entry.Time) <= recentFill) {
			recent = append(recent, fill)
		}
	}
	return recent, err
}
