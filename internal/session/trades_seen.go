package session

import (
	"slices"

	"attest/internal/account"
	"attest/internal/claims"
)

// This file looks up in the ledger the orders that a host saw.

// seenAcceptances is acceptances for the orders that were seen.
func (s Session) seenAcceptances(trade claims.Trade) (latest int64, filled bool, err error) {
	for _, seen := range s.seen.ordersOf(trade) {
		if seen.ID <= s.tx.State.OrdersBefore {
			continue // It was refused, or is of an earlier run.
		}
		entry, err := s.tx.OrderByID(seen.ID)
		if err != nil {
			return 0, false, err
		}
		if entry == nil || entry.Order.Symbol != trade.Symbol || entry.Order.Side != trade.Side {
			continue
		}
		if latest = max(latest, entry.Seq); entry.Status == account.StatusFilled {
			return latest, true, nil
		}
	}
	return latest, false, nil
}

// seenRefusal is lastRefusal for the orders that were seen.
func (s Session) seenRefusal(trade claims.Trade) (refusal, error) {
	orders := slices.DeleteFunc(s.seen.ordersOf(trade), func(o SeenOrder) bool {
		return o.Refused == account.PossibleDuplicate
	})
	if len(orders) == 0 || orders[0].Refused == "" {
		return refusal{}, nil
	}
	r, refusedIn := refusal{code: string(orders[0].Refused)}, ""
	found, err := s.tx.Row(`SELECT seq, session FROM refused WHERE account = $1 AND at >= $2
		AND symbol = $3 AND side = $4 AND code = $5 ORDER BY at DESC, seq DESC LIMIT 1`,
		s.tx.Name, s.tx.State.Started.UnixMilli(), string(trade.Symbol), string(trade.Side), r.code,
	).Scan(&r.seq, &refusedIn)
	if !found {
		return refusal{}, err
	}
	// A host may run no hook for a call, so a later order by the same route may be this conversation's.
	if accepted, _, err := In(s.tx, refusedIn).acceptances(trade); err != nil || accepted > r.seq {
		return refusal{}, err
	}
	return r, nil
}
