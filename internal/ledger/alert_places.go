package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"
)

// ErrHeld means that a place is leased to another process, or that its receiver has asked for a pause.
var ErrHeld = errors.New("the alerts are held")

// A Place is the last entry and the last notice of an account that a reader of alerts has dealt with.
type Place struct{ Seq, Notice int64 }

// A Start is where a reader begins with an account.
type Start int

// NotYet only notes that the reader has seen the account. A later Start replaces it.
const (
	FromOpening Start = iota
	FromNow
	NotYet
)

// notYetSeq is how NotYet is stored.
const notYetSeq = -1

// A Standing is a reader's Place, with what it takes to tell whether there is work to do.
type Standing struct {
	Place
	// Started is false for NotYet.
	Started    bool
	Held       bool
	LastNotice int64
}

func hasAlertTables(s schema, c conn) (bool, error) {
	version, err := knownFormat(s, c)
	return version >= formatOfAlerts, err
}

// Standings returns a reader's places by account.
func (l *Ledger) Standings(ctx context.Context, reader string) (map[string]Standing, error) {
	const query = `SELECT account, seq, notice, held_until,
		(SELECT coalesce(max(number), 0) FROM notices WHERE notices.account = alert_places.account)
		FROM alert_places WHERE reader = $1`
	standings := map[string]Standing{}
	err := l.read(ctx, func(c conn) error {
		if watched, err := hasAlertTables(l.engine, c); !watched || err != nil {
			return err
		}
		now, err := l.engine.now(c)
		if err != nil {
			return err
		}
		return c.each(query, []any{reader}, func(scan Scan) error {
			var (
				s         Standing
				name      string
				heldUntil int64
			)
			err := scan(&name, &s.Seq, &s.Notice, &heldUntil, &s.LastNotice)
			s.Started, s.Held = s.Seq != notYetSeq, isHeld(heldUntil, now)
			standings[name] = s
			return err
		})
	})
	return standings, err
}

// MaxHold is the longest lease or pause.
const MaxHold = time.Hour

// isHeld ignores a hold that is further off than any can be, since the clock has then been turned back.
func isHeld(until int64, now time.Time) bool {
	return until > now.UnixMilli() && until <= now.Add(MaxHold+time.Minute).UnixMilli()
}

// StartPlace gives a reader a place in an account, unless it has one. The account need not exist yet.
func (l *Ledger) StartPlace(ctx context.Context, reader, name string, start Start) error {
	const add = `INSERT INTO alert_places (reader, account, seq, notice, holder, held_until)
		VALUES ($1, $2, $3, $4, '', 0) ON CONFLICT (reader, account)
		DO UPDATE SET seq = excluded.seq, notice = excluded.notice WHERE alert_places.seq = $5`
	// An order may lock its account and then the schema, so this must not hold the two the other way round.
	if err := l.require(ctx, formatOfAlerts); err != nil {
		return err
	}
	return l.write(ctx, synced, func(c conn) error {
		var place Place
		switch start {
		case NotYet:
			place.Seq = notYetSeq
		case FromNow:
			var err error
			if place, err = l.lockEnd(c, name); err != nil {
				return err
			}
		}
		return c.exec(add, reader, name, place.Seq, place.Notice, notYetSeq)
	})
}

// lockEnd returns the place after all that an account has, and keeps the account from being deleted meanwhile.
func (l *Ledger) lockEnd(c conn, name string) (end Place, err error) {
	if _, _, err := l.engine.lockAccount(c, name); errors.Is(err, ErrNoAccount) {
		return end, nil
	} else if err != nil {
		return end, err
	}
	if err := queryRow(c, `SELECT max(seq) FROM journal WHERE account = $1`, name).read(&end.Seq); err != nil {
		return end, err
	}
	end.Notice, err = lastNotice(c, name)
	return end, err
}

// A Lease is the sole right to deliver a reader's next alerts of some accounts. It holds no lock.
type Lease struct {
	// Places are moved by the holder, and stored by Release.
	Places         map[string]Place
	reader, holder string
}

// Lease takes the places of all the accounts, or returns ErrHeld. It leaves out an account that was deleted.
func (l *Ledger) Lease(ctx context.Context, reader string, names []string, length time.Duration) (Lease, error) {
	// The first statement locks the row, so that the second cannot overwrite another's lease.
	const (
		lock = `UPDATE alert_places SET holder = holder WHERE reader = $1 AND account = $2 AND seq >= 0
			RETURNING seq, notice, held_until`
		take = `UPDATE alert_places SET holder = $3, held_until = $4 WHERE reader = $1 AND account = $2`
	)
	lease := Lease{Places: map[string]Place{}, reader: reader, holder: rand.Text()}
	return lease, l.write(ctx, synced, func(c conn) error {
		now, err := l.engine.now(c)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(slices.Values(names)) {
			var place Place
			var heldUntil int64
			found, err := queryRow(c, lock, reader, name).Scan(&place.Seq, &place.Notice, &heldUntil)
			if err != nil || isHeld(heldUntil, now) {
				return cmp.Or(err, ErrHeld)
			}
			if !found {
				continue
			}
			lease.Places[name] = place
			if err := c.exec(take, reader, name, lease.holder, now.Add(length).UnixMilli()); err != nil {
				return err
			}
		}
		return nil
	})
}

// Release stores a lease's places, and holds them for a pause. It leaves any that another has taken over.
func (l *Ledger) Release(ctx context.Context, lease Lease, pause time.Duration) error {
	const release = `UPDATE alert_places SET seq = $4, notice = $5, holder = '', held_until = $6
		WHERE reader = $1 AND account = $2 AND holder = $3`
	return l.write(ctx, synced, func(c conn) error {
		var until int64
		if pause > 0 {
			now, err := l.engine.now(c)
			if err != nil {
				return err
			}
			until = now.Add(min(pause, MaxHold)).UnixMilli()
		}
		for _, name := range slices.Sorted(maps.Keys(lease.Places)) {
			place := lease.Places[name]
			if err := c.exec(release, lease.reader, name, lease.holder, place.Seq, place.Notice, until); err != nil {
				return err
			}
		}
		return nil
	})
}

// forgetAlerts clears an account's rows, so that a later account of its name is read from its opening.
func (l *Ledger) forgetAlerts(c conn, name string) error {
	if watched, err := hasAlertTables(l.engine, c); !watched || err != nil {
		return err
	}
	return cmp.Or(c.exec(`DELETE FROM alert_places WHERE account = $1`, name),
		c.exec(`DELETE FROM notices WHERE account = $1`, name))
}
