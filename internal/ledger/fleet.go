package ledger

import (
	"context"
	"time"
)

// serverSilence is how long a server may fail to report before it is taken for dead.
const serverSilence = 30 * time.Second

// JoinFleet reports that a server is alive. It returns the ids of all that are, and the ledger's time.
func (l *Ledger) JoinFleet(ctx context.Context, id string) (servers []string, now time.Time, err error) {
	const (
		report = `INSERT INTO servers (id, seen) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET seen = excluded.seen`
		// A report from the future means that the clock was turned back.
		isAlive = `seen BETWEEN $1 AND $2`
	)
	if err := l.require(ctx, formatOfFleets); err != nil {
		return nil, now, err
	}
	err = l.write(ctx, unsynced, func(c conn) error {
		// This keeps two servers from locking each other's rows.
		if err := l.engine.lockSchema(c); err != nil {
			return err
		}
		if now, err = l.engine.now(c); err != nil {
			return err
		}
		if err := c.exec(report, id, now.UnixMilli()); err != nil {
			return err
		}
		from, to := now.Add(-serverSilence).UnixMilli(), now.Add(serverSilence).UnixMilli()
		if err := c.exec(`DELETE FROM servers WHERE NOT `+isAlive, from, to); err != nil {
			return err
		}
		servers, err = queryColumn[string](c, `SELECT id FROM servers ORDER BY id`)
		return err
	})
	return servers, now.UTC(), err
}

// LeaveFleet lets the other servers take over at once from one that has joined.
func (l *Ledger) LeaveFleet(ctx context.Context, id string) error {
	return l.write(ctx, unsynced, func(c conn) error { return c.exec(`DELETE FROM servers WHERE id = $1`, id) })
}

// Heads returns the hash of each account's last entry. It tells which have changed, and decodes none.
func (l *Ledger) Heads(ctx context.Context) (map[string]string, error) {
	heads := map[string]string{}
	return heads, l.read(ctx, func(c conn) error {
		return c.each(`SELECT name, head FROM accounts`, nil, func(scan Scan) error {
			var name, head string
			err := scan(&name, &head)
			heads[name] = head
			return err
		})
	})
}
