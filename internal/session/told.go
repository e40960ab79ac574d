package session

import (
	"encoding/json"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
)

const (
	// toldMemory is how long a figure that attest gave may be repeated.
	toldMemory = 2 * time.Minute
	maxTold    = 500
)

// NoteTold remembers figures that the session was given. movedSeq is the last entry
// that had moved money by then: the figures hold until another one does.
func (s Session) NoteTold(movedSeq int64, figures []claims.Figure) error {
	text, err := json.Marshal(figures)
	if err != nil {
		return err
	}
	err = s.tx.Exec(`DELETE FROM told WHERE account = $1 AND at < $2`, s.tx.Name, s.toldSince().UnixMilli())
	if err != nil {
		return err
	}
	return s.tx.Exec(`INSERT INTO told (account, session, figures, moved_seq, at) VALUES ($1, $2, $3, $4, $5)`,
		s.tx.Name, s.id, string(text), movedSeq, s.tx.Now.UnixMilli())
}

// Told returns the figures that the session was given lately, with no fill since.
func (s Session) Told() ([]claims.Figure, error) {
	told, err := s.toldByLastFill()
	if err != nil {
		return nil, err
	}
	err = s.tx.Each(`SELECT figures FROM told
		WHERE account = $1 AND at >= $2 AND moved_seq = $3 AND (session = $4 OR $5) ORDER BY at DESC LIMIT $6`,
		[]any{s.tx.Name, s.toldSince().UnixMilli(), s.tx.State.MovedSeq, s.id, s.wholeAccount, maxTold},
		func(scan ledger.Scan) error {
			var (
				text    string
				figures []claims.Figure
			)
			if err := scan(&text); err != nil {
				return err
			}
			err := decodeColumn(text, &figures)
			told = append(told, figures...)
			return err
		})
	return told, err
}

// toldByLastFill returns the P&L that a recent sale reported, if no money has moved
// since. It comes from the journal, so that an order need not write to the told table.
func (s Session) toldByLastFill() ([]claims.Figure, error) {
	fills, moved := s.tx.State.RecentFills, s.tx.State.MovedSeq
	if len(fills) == 0 || fills[len(fills)-1] != moved {
		return nil, nil
	}
	entry, err := s.tx.Entry(moved)
	if fill, _ := entry.Event.(account.Filled); fill.Order.Side == account.Sell && !entry.Time.Before(s.toldSince()) {
		return []claims.Figure{{Field: claims.RealizedPnL, Value: fill.Realized}}, nil
	}
	return nil, err
}

func (s Session) toldSince() time.Time { return s.tx.Now.Add(-toldMemory) }
