package ledger

import (
	"cmp"
	"context"
	"errors"
)

// ErrTrialExists means that a trial has that name, in upper or lower case.
var ErrTrialExists = errors.New("the trial exists")

// A Trial is a set of replay accounts on one recording. The ledger does not read its plan or its progress.
type Trial struct {
	Name, Recording, Plan string
	// Progress has a key for each period's account, whether or not that has been opened.
	Progress map[string]string
}

// hasTrialTables reports whether the ledger has the tables of trials and disguises, which it gets with its first.
func (l *Ledger) hasTrialTables(c conn) (bool, error) {
	version, err := knownFormat(l.engine, c)
	return version >= formatOfTrials, err
}

// readTrials does nothing in a ledger that has never had a trial or a disguise.
func (l *Ledger) readTrials(ctx context.Context, use func(conn) error) error {
	return l.read(ctx, func(c conn) error {
		if has, err := l.hasTrialTables(c); !has || err != nil {
			return err
		}
		return use(c)
	})
}

// AddTrial stores a new trial.
func (l *Ledger) AddTrial(ctx context.Context, t Trial) error {
	const add = `INSERT INTO trials (name, recording, plan) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING name`
	return l.write(ctx, synced, func(c conn) error {
		if err := l.upgrade(c, formatOfTrials); err != nil {
			return err
		}
		if err := holdRecording(c, t.Recording); err != nil {
			return err
		}
		if added, err := queryRow(c, add, t.Name, t.Recording, t.Plan).Scan(new(string)); !added {
			return cmp.Or(err, ErrTrialExists)
		}
		for account, progress := range t.Progress {
			const addPeriod = `INSERT INTO trial_periods (account, trial, progress) VALUES ($1, $2, $3)`
			if err := c.exec(addPeriod, account, t.Name, progress); err != nil {
				return err
			}
		}
		return nil
	})
}

// Trials lists every trial by name.
func (l *Ledger) Trials(ctx context.Context) (trials []Trial, err error) {
	const query = `SELECT name, recording, plan, account, progress FROM trials JOIN trial_periods ON trial = name
		ORDER BY lower(name)`
	err = l.readTrials(ctx, func(c conn) error {
		return c.each(query, nil, func(scan Scan) error {
			t := Trial{Progress: map[string]string{}}
			var account, progress string
			err := scan(&t.Name, &t.Recording, &t.Plan, &account, &progress)
			if len(trials) == 0 || trials[len(trials)-1].Name != t.Name {
				trials = append(trials, t)
			}
			trials[len(trials)-1].Progress[account] = progress
			return err
		})
	})
	return trials, err
}

// SwapProgress replaces a period's progress, unless that is no longer the old one. It waits
// for no disk sync: the step of the clock that follows it does.
func (l *Ledger) SwapProgress(ctx context.Context, account, old, progress string) (swapped bool, err error) {
	const swap = `UPDATE trial_periods SET progress = $3 WHERE account = $1 AND progress = $2 RETURNING account`
	err = l.write(ctx, unsynced, func(c conn) (err error) {
		swapped, err = queryRow(c, swap, account, old, progress).Scan(new(string))
		return err
	})
	return swapped, err
}

// checkNotReserved keeps the name of a trial's period for an account on that trial's recording.
func (l *Ledger) checkNotReserved(c conn, name, recording string) error {
	const query = `SELECT 1 FROM trial_periods JOIN trials ON trial = name
		WHERE lower(account) = lower($1) AND recording <> $2`
	if has, err := l.hasTrialTables(c); !has || err != nil {
		return err
	}
	if reserved, err := queryRow(c, query, name, recording).Scan(new(int)); !reserved {
		return err
	}
	return ErrAccountExists
}

// DeleteTrial removes a trial whose accounts have been deleted, and its candles unless others use them.
func (l *Ledger) DeleteTrial(ctx context.Context, t Trial) error {
	err := l.write(ctx, synced, func(c conn) error {
		return cmp.Or(c.exec(`DELETE FROM trial_periods WHERE trial = $1`, t.Name),
			c.exec(`DELETE FROM trials WHERE name = $1`, t.Name))
	})
	if err != nil {
		return err
	}
	return l.DropUnclaimed(ctx, t.Recording)
}
