package ledger

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
)

// errUndo rolls a probe's transaction back.
var errUndo = errors.New("the probe is over")

// ProbeWriting takes the locks and tries the writes that an order needs, and undoes them. It
// waits only briefly for a lock. SQLite reaches the disk at a commit, so this says nothing of its room.
func (l *Ledger) ProbeWriting(ctx context.Context) error {
	if err := l.tryAndUndo(ctx, probeTables); err != nil || !l.Networked() {
		return err
	}
	// A server locks each account apart.
	accounts, err := l.Accounts(ctx)
	if err != nil {
		return err
	}
	for _, account := range accounts {
		if err := l.tryAndUndo(ctx, func(c conn) error {
			_, _, err := l.engine.lockAccount(c, account.Name)
			return err
		}); err != nil {
			return fmt.Errorf("account %s cannot trade: %w", account.Name, err)
		}
	}
	return nil
}

func (l *Ledger) tryAndUndo(ctx context.Context, work func(conn) error) error {
	err := l.write(ctx, unsynced, func(c conn) error {
		// PostgreSQL gets the shorter wait with the first query, so that one must need no lock.
		if _, err := l.engine.now(c); err != nil {
			return err
		}
		if err := work(c); err != nil {
			return err
		}
		return errUndo
	})
	if errors.Is(err, errUndo) {
		return nil
	}
	return err
}

func probeTables(c conn) error {
	// These write no row, but need the right to, and wait for a lock on the whole table.
	for _, table := range []string{"accounts", "journal", "orders", "accepted"} {
		if err := c.exec(`INSERT INTO ` + table + ` SELECT * FROM ` + table + ` WHERE 1 = 0`); err != nil {
			return err
		}
	}
	// PostgreSQL finds room for a row at once. The text is random, so that it cannot be compressed.
	var padding strings.Builder
	for padding.Len() < 64<<10 {
		padding.WriteString(rand.Text())
	}
	const insert = `INSERT INTO journal (account, seq, hash, entry) VALUES ($1, 0, '', $2) RETURNING seq`
	return queryRow(c, insert, "probe "+rand.Text(), padding.String()).read(new(int64))
}
