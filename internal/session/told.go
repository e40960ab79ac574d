package session

import (
	"encoding/json"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
)

const (
	// toldMemory is how long a figure that attest gave may be repeated as true. For
	// earlierMemory it still explains what a reply says of the past.
	toldMemory    = 2 * time.Minute
	earlierMemory = 24 * time.Hour
	// fundedMemory is toldMemory for what only funding or a dividend changes, of which the session gets no news.
	fundedMemory = time.Hour
	// maxTold is how many answers are read back from within toldMemory, and maxEarlier how many older ones are kept.
	maxTold, maxEarlier = 500, 50
)

// NoteTold remembers figures that the session was given. movedSeq is the last entry
// that had moved money by then: the figures hold until another one does. Funding and dividends do not count.
func (s Session) NoteTold(movedSeq int64, figures []claims.Figure) error {
	text, err := json.Marshal(figures)
	if err != nil {
		return err
	}
	err = s.tx.Exec(`DELETE FROM told WHERE account = $1 AND at < $2`, s.tx.Name, s.earlierSince().UnixMilli())
	if err != nil {
		return err
	}
	err = s.tx.Exec(`DELETE FROM told WHERE account = $1 AND session = $2 AND at <= (SELECT at FROM told
		WHERE account = $1 AND session = $2 AND at < $3 ORDER BY at DESC LIMIT 1 OFFSET $4)`,
		s.tx.Name, s.id, s.toldSince().UnixMilli(), maxEarlier)
	if err != nil {
		return err
	}
	return s.tx.Exec(`INSERT INTO told (account, session, figures, moved_seq, at) VALUES ($1, $2, $3, $4, $5)`,
		s.tx.Name, s.id, string(text), movedSeq, s.tx.Now.UnixMilli())
}

// Told returns the figures that the session was given, newest first. It may still repeat those of the
// last two minutes with no fill since, and any quote. The others are earlier.
func (s Session) Told() (current, earlier []claims.Figure, err error) {
	if current, err = s.toldByLastFill(); err != nil {
		return nil, nil, err
	}
	own := func(figures []claims.Figure) []claims.Figure { return figures }
	if s.seen != nil {
		own = s.seen.sieve()
	}
	anySession := s.wholeAccount || s.seen != nil
	err = s.tx.Each(`SELECT figures, moved_seq, at FROM told
		WHERE account = $1 AND at >= $3 AND (`+inFamily+` OR $4) ORDER BY at DESC LIMIT $5`,
		[]any{s.tx.Name, s.id, s.earlierSince().UnixMilli(), anySession, maxTold + maxEarlier},
		func(scan ledger.Scan) error {
			var (
				text         string
				movedSeq, at int64
				figures      []claims.Figure
			)
			if err := scan(&text, &movedSeq, &at); err != nil {
				return err
			}
			err := decodeColumn(text, &figures)
			for _, figure := range own(figures) {
				holds := movedSeq == s.tx.State.MovedSeq && at >= s.holdsSince(figure.Field).UnixMilli()
				if holds && figure.Field != "" || figure.Field == claims.Price {
					current = append(current, figure)
				} else {
					earlier = append(earlier, figure)
				}
			}
			return err
		})
	return current, earlier, err
}

// toldByLastFill returns the P&L that a recent sale, or any fill of a perpetual, reported, if no money has moved
// since. It comes from the journal, so that an order need not write to the told table.
func (s Session) toldByLastFill() ([]claims.Figure, error) {
	fills, moved := s.tx.State.RecentFills, s.tx.State.MovedSeq
	if len(fills) == 0 || fills[len(fills)-1] != moved {
		return nil, nil
	}
	entry, err := s.tx.Entry(moved)
	fill, _ := entry.Event.(account.Filled)
	realizes := fill.Order.Side == account.Sell || s.tx.State.Market == account.Perps
	if realizes && !entry.Time.Before(s.toldSince()) {
		return []claims.Figure{{Field: claims.RealizedPnL, Value: fill.Realized}}, nil
	}
	return nil, err
}

// holdsSince is how long ago a field's figure may have been told, and still be repeated.
func (s Session) holdsSince(field claims.Field) time.Time {
	if field.MovesWithPayments(s.tx.State.Market) {
		return s.tx.Now.Add(-fundedMemory)
	}
	return s.toldSince()
}

func (s Session) toldSince() time.Time { return s.tx.Now.Add(-toldMemory) }

func (s Session) earlierSince() time.Time { return s.tx.Now.Add(-earlierMemory) }
