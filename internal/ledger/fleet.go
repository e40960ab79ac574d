package ledger

import (
	"cmp"
	"context"
	"time"
)

// serverSilence is how long a server may fail to report before it is taken for dead.
const serverSilence = 30 * time.Second

// isAlive leaves out a report from the future too, which means that the clock was turned back.
const isAlive = `seen BETWEEN $1 AND $2`

func aliveAt(now time.Time) []any {
	return []any{now.Add(-serverSilence).UnixMilli(), now.Add(serverSilence).UnixMilli()}
}

// JoinFleet reports that a server is alive, and forgets those that are not.
func (l *Ledger) JoinFleet(ctx context.Context, id string) error {
	const report = `INSERT INTO servers (id, seen) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET seen = excluded.seen`
	if err := l.require(ctx, formatOfFleets); err != nil {
		return err
	}
	return l.write(ctx, unsynced, func(c conn) error {
		// This keeps two servers from locking each other's rows.
		if err := l.engine.lockSchema(c); err != nil {
			return err
		}
		now, err := l.engine.now(c)
		if err != nil {
			return err
		}
		return cmp.Or(c.exec(report, id, now.UnixMilli()),
			c.exec(`DELETE FROM servers WHERE NOT `+isAlive, aliveAt(now)...))
	})
}

// Fleet returns the ids of the servers that are alive, and the ledger's time. Some server must have joined.
func (l *Ledger) Fleet(ctx context.Context) (servers []string, now time.Time, err error) {
	const query = `SELECT id FROM servers WHERE ` + isAlive + ` ORDER BY id`
	err = l.read(ctx, func(c conn) error {
		if now, err = l.engine.now(c); err == nil {
			servers, err = queryColumn[string](c, query, aliveAt(now)...)
		}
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
