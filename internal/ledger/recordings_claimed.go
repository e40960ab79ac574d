package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

// Accounts, trials and disguises claim a recording, which stays for as long as one of them does. Claiming
// and dropping both write the recording's row first, so one waits for the other. While a recording is being
// dropped, its column started is 0.

var errRecordingGone = errors.New("the candles were deleted at this very moment. Try again")

// holdRecording keeps a recording from being dropped by the time that the transaction has claimed it.
func holdRecording(c conn, id string) error {
	const hold = `UPDATE recordings SET started = started WHERE id = $1 AND started <> 0 RETURNING id`
	if held, err := queryRow(c, hold, id).Scan(new(string)); !held {
		return cmp.Or(err, errRecordingGone)
	}
	return nil
}

func (l *Ledger) isClaimed(c conn, id string) (bool, error) {
	query := `SELECT 1 FROM accounts WHERE state LIKE '%"recording":"' || $1 || '"%'`
	hasTrials, err := l.hasTrialTables(c)
	if err != nil {
		return false, err
	} else if hasTrials {
		query += ` UNION ALL SELECT 1 FROM trials WHERE recording = $1
			UNION ALL SELECT 1 FROM disguises WHERE recording = $1`
	}
	return queryRow(c, query+` LIMIT 1`, id).Scan(new(int))
}

// Twin returns a claimed recording that has exactly the blocks of this one, or "".
func (l *Ledger) Twin(ctx context.Context, id string) (twin string, err error) {
	const listOthers = `SELECT id FROM recordings WHERE id <> $1 AND started <> 0 ORDER BY started`
	const lacks = `SELECT 1 FROM candle_blocks a WHERE a.recording = $1 AND NOT EXISTS (SELECT 1 FROM candle_blocks b
		WHERE b.recording = $2 AND b.symbol = a.symbol AND b.through = a.through AND b.candles = a.candles) LIMIT 1`
	err = l.read(ctx, func(c conn) error {
		others, err := queryColumn[string](c, listOthers, id)
		holdsAll := func(part, whole string) bool {
			differs, failure := queryRow(c, lacks, part, whole).Scan(new(int))
			err = cmp.Or(err, failure)
			return !differs && err == nil
		}
		for _, other := range others {
			if !holdsAll(id, other) || !holdsAll(other, id) {
				continue
			}
			// One that nobody has claimed may still be growing.
			if claimed, err := l.isClaimed(c, other); err != nil || claimed {
				twin = other
				return err
			}
		}
		return err
	})
	return twin, err
}

// DropUnclaimed deletes those of the recordings that nothing claims.
func (l *Ledger) DropUnclaimed(ctx context.Context, recordings ...string) error {
	for recordings = slices.Clone(recordings); len(recordings) > 0; recordings = recordings[1:] {
		id := recordings[0]
		condemned, disguised, err := l.condemn(ctx, id)
		if err == nil && condemned {
			err = l.dropRecording(ctx, id)
		}
		if err != nil {
			return err
		}
		if disguised != "" {
			recordings = append(recordings, disguised)
		}
	}
	return nil
}

// condemn marks a recording as being dropped, unless it is claimed. If it was a
// disguise, the recording that it showed has lost a claim.
func (l *Ledger) condemn(ctx context.Context, id string) (condemned bool, disguised string, err error) {
	err = l.write(ctx, synced, func(c conn) error {
		if err := c.exec(`UPDATE recordings SET started = started WHERE id = $1`, id); err != nil {
			return err
		}
		if claimed, err := l.isClaimed(c, id); err != nil || claimed {
			return err
		}
		condemned = true
		hasDisguises, err := l.hasTrialTables(c)
		if hasDisguises {
			_, err = queryRow(c, `DELETE FROM disguises WHERE id = $1 RETURNING recording`, id).Scan(&disguised)
		}
		return cmp.Or(err, c.exec(`UPDATE recordings SET started = 0 WHERE id = $1`, id))
	})
	return condemned, disguised, err
}
