// Package ledger stores accounts. Each has an append-only, hash-chained journal
// and a cache of the state that the journal folds to; one transaction writes
// both. Any number of processes may share a ledger.
//
// View reads an account, Update changes its books durably, and Remember keeps
// what is only worth a best effort, such as what a session was told.
//
// Beside the journal it keeps what belongs to no account's books: tokens, recorded candles, trials,
// how far alerts have come, and the servers of a fleet. Each has a file of its own.
//
// A ledger lives in SQLite or PostgreSQL. engine.go says what differs between them.
package ledger

import (
	"context"
	"errors"
	"sync/atomic"
)

// applicationID spells "atst". It marks a SQLite file as a ledger, and is the
// key of the lock that a migration takes on PostgreSQL.
const applicationID = 0x61747374

// A Ledger is safe for concurrent use.
type Ledger struct {
	engine engine
	memos  memos
	// format is one that the ledger is known to have reached. It may be further by now.
	format atomic.Int64
}

func open(ctx context.Context, e engine) (*Ledger, error) {
	l := &Ledger{engine: e}
	if err := l.migrate(ctx); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close releases the database.
func (l *Ledger) Close() error { return l.engine.close() }

// Networked reports whether the database is a server, where a dropped connection
// can end an Update in ErrAnswerLost.
func (l *Ledger) Networked() bool { return l.engine.networked() }

// View calls read with the account as it stands. It takes no lock, but for
// the one time that it brings the cache of an older version up to date.
func (l *Ledger) View(ctx context.Context, name string, read func(*Tx) error) error {
	view := func(c conn) error {
		row, now, err := l.engine.readAccount(c, name)
		if err != nil {
			return err
		}
		tx := l.newTx(c, name, now)
		if err := tx.load(row); err != nil {
			return err
		}
		return read(tx)
	}
	return l.upToDate(ctx, name, func() error { return l.read(ctx, view) })
}

// Update calls change with the account locked. Once it has returned nil, what
// was written would survive a power cut. After an error other than ErrAnswerLost,
// nothing was written.
func (l *Ledger) Update(ctx context.Context, name string, change func(*Tx) error) error {
	return l.upToDate(ctx, name, func() error { return l.change(ctx, name, synced, change) })
}

// Remember is Update for what lies outside the journal. It waits for no disk
// sync, and only briefly for the lock.
func (l *Ledger) Remember(ctx context.Context, name string, note func(*Tx) error) error {
	return l.upToDate(ctx, name, func() error { return l.change(ctx, name, unsynced, note) })
}

// change does work on an account in one transaction, which also sweeps its old sessions.
func (l *Ledger) change(ctx context.Context, name string, d durability, work func(*Tx) error) error {
	return l.locked(ctx, name, d, func(tx *Tx, row accountRow) error {
		if err := tx.load(row); err != nil {
			return err
		}
		if err := work(tx); err != nil {
			return err
		}
		tx.forgetOldCorrections()
		return tx.forgetOldSessions()
	})
}

// locked locks an account, passes its row to work, and saves what work has changed.
func (l *Ledger) locked(ctx context.Context, name string, d durability, work func(*Tx, accountRow) error) error {
	return l.writeAccount(ctx, d, func(c conn) (*Tx, error) {
		row, now, err := l.engine.lockAccount(c, name)
		if err != nil {
			return nil, err
		}
		tx := l.newTx(c, name, now)
		tx.durable = d == synced
		return tx, work(tx, row)
	})
}

// read and write are the engine's, with their errors explained.
func (l *Ledger) read(ctx context.Context, use func(conn) error) error {
	return l.explain(l.engine.read(ctx, use))
}

func (l *Ledger) write(ctx context.Context, d durability, work func(conn) error) error {
	return l.explain(l.engine.write(ctx, d, work))
}

func (l *Ledger) explain(err error) error {
	if err == nil {
		return nil
	}
	return l.engine.explain(err)
}
