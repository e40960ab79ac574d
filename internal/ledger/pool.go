package ledger

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"
)

// A pool lends connections that keep their statements prepared, BEGIN and
// COMMIT included. Going through sql.Tx instead costs half as much again.
//
// Writers have a lane of their own. On SQLite it is one connection wide, so they
// queue here instead of polling for the file's lock, and its page cache stays warm.
type pool struct {
	db               *sql.DB
	writers, readers lane
	// networked is set for a server, which can hang or drop idle connections.
	networked bool
}

// A lane is a bounded set of connections.
type lane struct {
	slots chan struct{}

	mu   sync.Mutex
	idle []*conn
}

func newPool(db *sql.DB, writers, readers int) *pool {
	db.SetMaxIdleConns(0)
	return &pool{db: db, writers: lane{slots: make(chan struct{}, writers)}, readers: lane{slots: make(chan struct{}, readers)}}
}

// read borrows a writer's connection if one is free, so that a process which
// does one thing at a time opens only one.
func (p *pool) read(ctx context.Context, use func(*conn) error) error {
	if p.writers.tryEnter() {
		return p.lend(ctx, &p.writers, use)
	}
	if err := p.readers.enter(ctx, lockWait); err != nil {
		return err
	}
	return p.lend(ctx, &p.readers, use)
}

func (p *pool) write(ctx context.Context, wait time.Duration, use func(*conn) error) error {
	if err := p.writers.enter(ctx, wait); err != nil {
		return err
	}
	return p.lend(ctx, &p.writers, use)
}

// lend runs use on a connection of a lane that the caller has entered, and leaves the lane.
func (p *pool) lend(ctx context.Context, l *lane, use func(*conn) error) error {
	defer func() { <-l.slots }()
	if c := l.takeIdle(); c != nil {
		// A server that restarted fails the first statement, before anything is done.
		if err := l.run(ctx, c, use); !p.networked || !c.failed || c.answered {
			return err
		}
	}
	raw, err := p.db.Conn(ctx)
	if err != nil {
		return driverError{err}
	}
	return l.run(ctx, &conn{raw: raw, statements: map[string]*sql.Stmt{}, networked: p.networked}, use)
}

func (p *pool) close() error { return errors.Join(p.readers.close(), p.writers.close(), p.db.Close()) }

func (l *lane) tryEnter() bool {
	select {
	case l.slots <- struct{}{}:
		return true
	default:
		return false
	}
}

func (l *lane) enter(ctx context.Context, wait time.Duration) error {
	if l.tryEnter() {
		return nil
	}
	select {
	case l.slots <- struct{}{}:
		return nil
	case <-time.After(wait):
		return errLocked
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *lane) takeIdle() *conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.idle) == 0 {
		return nil
	}
	c := l.idle[len(l.idle)-1]
	l.idle = l.idle[:len(l.idle)-1]
	return c
}

func (l *lane) run(ctx context.Context, c *conn, use func(*conn) error) error {
	defer func() {
		if c.failed {
			_ = c.close() // It is being dropped for an error that is already being reported.
			return
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.idle = append(l.idle, c)
	}()
	// A caller who gives up must not cut a commit short.
	c.ctx, c.answered, c.lockedAt = context.WithoutCancel(ctx), false, time.Time{}
	return use(c)
}

func (l *lane) close() (err error) {
	for c := l.takeIdle(); c != nil; c = l.takeIdle() {
		err = errors.Join(err, c.close())
	}
	return err
}
