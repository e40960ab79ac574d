package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
)

const disguisePrefix = "blind-"

// IsDisguise tells the id of a disguise from that of a recording with candles of its own.
func IsDisguise(recording string) bool { return strings.HasPrefix(recording, disguisePrefix) }

// AddDisguise keeps a secret, in a form that the ledger does not read, and returns the id of a
// recording that is to show another through it.
func (l *Ledger) AddDisguise(ctx context.Context, recording, secret string) (string, error) {
	id := disguisePrefix + rand.Text()
	return id, l.write(ctx, synced, func(c conn) error {
		if err := l.upgrade(c, formatOfTrials); err != nil {
			return err
		}
		if err := cmp.Or(holdRecording(c, recording), l.addRecording(c, id)); err != nil {
			return err
		}
		return c.exec(`INSERT INTO disguises (id, recording, secret) VALUES ($1, $2, $3)`, id, recording, secret)
	})
}

// Disguise returns what AddDisguise was given. Both are empty if the ledger has no such disguise.
func (l *Ledger) Disguise(ctx context.Context, id string) (recording, secret string, err error) {
	err = l.readTrials(ctx, func(c conn) error {
		return queryRow(c, `SELECT recording, secret FROM disguises WHERE id = $1`, id).read(&recording, &secret)
	})
	return recording, secret, err
}
