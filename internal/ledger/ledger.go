// Package ledger stores accounts. Each has an append-only, hash-chained journal
// and a cache of the state that the journal folds to; one transaction writes
// both. Any number of processes may share a ledger.
//
// View reads an account, Update changes its books durably, and Remember keeps
// what is only worth a best effort, such as what a session was told.
package ledger

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A Ledger is safe for concurrent use.
type Ledger struct {
	engine engine
	pool   *pool
	memos  memos
	queue  queue
}

// An engine is what differs between databases.
type engine interface {
	// begin opens a transaction for writing.
	begin(c *conn, d durability) error
	// lock keeps other writers off an account or, for "", off the tables' shape.
	lock(c *conn, name string) error
	// now reads the clock that entries are dated by.
	now(c *conn) (time.Time, error)
	// format returns the version of the stored tables, 0 if there are none.
	format(c *conn) (int, error)
	// prepare readies the database for a migration, outside any transaction.
	prepare(c *conn) error
	// upgrade runs one migration and records the version that it leads to.
	upgrade(c *conn, version int, script string) error
	// inspect looks for damage below the level of tables.
	inspect(c *conn) error
	// explain turns a driver's error into a cause and a remedy.
	explain(err error) error
}

type durability bool

const (
	synced   durability = true
	unsynced durability = false
)

const lockWait = 8 * time.Second

func (d durability) lockWait() time.Duration {
	if d == unsynced {
		return lockWait / 4
	}
	return lockWait
}

func open(ctx context.Context, e engine, p *pool) (*Ledger, error) {
	l := &Ledger{engine: e, pool: p}
	if err := l.migrate(ctx); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close releases the database.
func (l *Ledger) Close() error { return l.pool.close() }

// Networked reports whether the database is a server, where a dropped connection
// can end an Update in ErrAnswerLost.
func (l *Ledger) Networked() bool { return l.pool.networked }

// Inspect has the database check its own storage, and checks that each journal
// ends where its account says. It does not audit the entries before that.
func (l *Ledger) Inspect(ctx context.Context) error {
	if err := l.withConn(ctx, l.engine.inspect); err != nil {
		return err
	}
	accounts, err := l.Accounts(ctx)
	for i := 0; i < len(accounts) && err == nil; i++ {
		err = l.View(ctx, accounts[i].Name, func(tx *Tx) error {
			last, err := tx.Entry(tx.State.Seq)
			if err == nil && last.Hash != tx.Head {
				return Damaged("the journal of account %s does not end at the hash that its balances have", tx.Name)
			}
			return err
		})
	}
	return err
}

// Create opens a new account with a starting balance.
func (l *Ledger) Create(ctx context.Context, name string, balance money.Amount) error {
	return l.transact(ctx, name, synced, func(tx *Tx) error { return tx.open(balance, nil) })
}

// CreateReplay opens an account on recorded candles, with its clock at start.
func (l *Ledger) CreateReplay(ctx context.Context, name string, balance money.Amount, replay account.Replay, start time.Time) error {
	return l.transact(ctx, name, synced, func(tx *Tx) error {
		tx.SetClock(start)
		return tx.open(balance, &replay)
	})
}

// View calls read with the account as it stands. It takes no lock.
func (l *Ledger) View(ctx context.Context, name string, read func(*Tx) error) error {
	view := func(c *conn) error {
		tx, err := l.newTx(c, name)
		if err != nil {
			return err
		}
		if err := tx.load(); err != nil {
			return err
		}
		return read(tx)
	}
	return l.upToDate(ctx, name, func() error { return l.withConn(ctx, view) })
}

// Update calls change with the account locked. Once it has returned nil, what
// was written would survive a power cut. After an error other than ErrAnswerLost,
// nothing was written.
func (l *Ledger) Update(ctx context.Context, name string, change func(*Tx) error) error {
	return l.upToDate(ctx, name, func() error { return l.transact(ctx, name, synced, loaded(change)) })
}

// Remember is Update for what lies outside the journal. It waits for no disk
// sync, and only briefly for the lock.
func (l *Ledger) Remember(ctx context.Context, name string, note func(*Tx) error) error {
	return l.upToDate(ctx, name, func() error { return l.transact(ctx, name, unsynced, loaded(note)) })
}

// NeedingSettling lists the accounts whose state NeedsSettling, from an index.
func (l *Ledger) NeedingSettling(ctx context.Context) (names []string, err error) {
	err = l.withConn(ctx, func(c *conn) error {
		names, err = column[string](c, `SELECT DISTINCT account FROM orders WHERE status = 'open'`)
		return err
	})
	return names, err
}

// Accounts lists every account by name.
func (l *Ledger) Accounts(ctx context.Context) ([]Snapshot, error) {
	var stored []accountRow
	err := l.withConn(ctx, func(c *conn) error {
		return c.each(`SELECT `+snapshotColumns+` FROM accounts ORDER BY lower(name)`, nil, func(rows *sql.Rows) error {
			var row accountRow
			err := row.scan(rows.Scan)
			stored = append(stored, row)
			return err
		})
	})
	accounts := make([]Snapshot, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		if accounts[i], err = l.memos.parse(stored[i]); err != nil {
			// A view brings an outdated cache up to date, or explains what is wrong.
			accounts[i], err = l.Snapshot(ctx, stored[i].name)
		}
	}
	return accounts, err
}

// Snapshot returns an account as it stands.
func (l *Ledger) Snapshot(ctx context.Context, name string) (snapshot Snapshot, err error) {
	err = l.View(ctx, name, func(tx *Tx) error {
		snapshot = tx.Snapshot
		return nil
	})
	return snapshot, err
}

// loaded runs work on an account that exists, and then sweeps its sessions.
func loaded(work func(*Tx) error) func(*Tx) error {
	return func(tx *Tx) error {
		if err := tx.load(); err != nil {
			return err
		}
		if err := work(tx); err != nil {
			return err
		}
		return tx.forgetOldSessions()
	}
}

func (l *Ledger) transact(ctx context.Context, name string, d durability, work func(*Tx) error) error {
	return l.locked(ctx, name, d, func(c *conn) error {
		tx, err := l.newTx(c, name)
		if err != nil {
			return err
		}
		tx.durable = d == synced
		if err := work(tx); err != nil {
			return err
		}
		return tx.save()
	})
}

// locked runs work in a transaction that holds the lock of a name.
func (l *Ledger) locked(ctx context.Context, name string, d durability, work func(*conn) error) error {
	if d == synced && !l.pool.networked {
		return l.explain(l.batched(ctx, work))
	}
	return l.explain(l.pool.write(ctx, d.lockWait(), func(c *conn) error {
		if err := l.engine.begin(c, d); err != nil {
			return err
		}
		return c.finish(func() error {
			if err := l.engine.lock(c, name); err != nil {
				return err
			}
			return work(c)
		})
	}))
}

func (l *Ledger) withConn(ctx context.Context, use func(*conn) error) error {
	return l.explain(l.pool.read(ctx, use))
}

func (l *Ledger) explain(err error) error {
	if err == nil {
		return nil
	}
	return l.engine.explain(err)
}

func (l *Ledger) newTx(c *conn, name string) (*Tx, error) {
	now, err := l.engine.now(c)
	now = now.UTC().Truncate(time.Millisecond)
	return &Tx{Snapshot: Snapshot{Name: name}, Now: now, wall: now, conn: c, memos: &l.memos}, err
}
