package ledger

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// A sqlitePool lends connections that keep their statements prepared, BEGIN and
// COMMIT included. The pool of database/sql, with its sql.Tx, costs 50% more.
type sqlitePool struct {
	db *sql.DB
	// writer has one connection. Writes queue for it here instead of polling for
	// the file's lock, and its page cache stays warm.
	writer  lane
	readers lane
	queue   writeQueue
	// onDamage, if set, is called before a connection that met damage is closed.
	onDamage func()
}

// A lane is a bounded set of connections.
type lane struct {
	gate

	mu   sync.Mutex
	idle []*sqliteConn
}

func newSQLitePool(db *sql.DB, readers int) *sqlitePool {
	db.SetMaxIdleConns(0) // Closing a connection must really close it.
	return &sqlitePool{db: db, writer: lane{gate: make(gate, 1)}, readers: lane{gate: make(gate, readers)}}
}

// read borrows the writer's connection if it is free, so that a process which
// does one thing at a time opens only one.
func (p *sqlitePool) read(ctx context.Context, use func(conn) error) error {
	l := &p.writer
	if !l.tryEnter() {
		l = &p.readers
		if err := l.enter(ctx, lockWait); err != nil {
			return err
		}
	}
	defer l.leave()
	return p.lend(ctx, l, func(c *sqliteConn) error { return use(c) })
}

func (p *sqlitePool) write(ctx context.Context, d durability, work func(conn) error) error {
	if d == synced {
		return p.writeInBatch(ctx, work)
	}
	if err := p.writer.enter(ctx, d.lockWait()); err != nil {
		return err
	}
	defer p.writer.leave()
	return p.lend(ctx, &p.writer, func(c *sqliteConn) error { return c.transact(d, work) })
}

// lend runs use on a connection of a lane that the caller has entered.
func (p *sqlitePool) lend(ctx context.Context, l *lane, use func(*sqliteConn) error) error {
	c := l.takeIdle()
	if c == nil {
		raw, err := p.db.Conn(ctx)
		if err != nil {
			return driverError{err}
		}
		c = newSQLiteConn(raw)
	}
	defer l.putBack(c)
	err := use(c)
	if err != nil && p.onDamage != nil && isDamage(err) {
		p.onDamage()
	}
	return err
}

func (p *sqlitePool) close() error {
	return errors.Join(p.readers.close(), p.writer.close(), p.db.Close())
}

func (l *lane) takeIdle() *sqliteConn {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.idle) == 0 {
		return nil
	}
	c := l.idle[len(l.idle)-1]
	l.idle = l.idle[:len(l.idle)-1]
	return c
}

func (l *lane) putBack(c *sqliteConn) {
	if c.failed {
		_ = c.close() // The caller already has the error that matters.
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.idle = append(l.idle, c)
}

func (l *lane) close() (err error) {
	for c := l.takeIdle(); c != nil; c = l.takeIdle() {
		err = errors.Join(err, c.close())
	}
	return err
}
