package ledger

import (
	"context"
	"database/sql"
	"errors"
	"sync"
)

// A pool lends connections that keep their statements prepared, BEGIN and
// COMMIT included. Going through sql.Tx instead costs half as much again.
type pool struct {
	db    *sql.DB
	slots chan struct{}

	mu   sync.Mutex
	idle []*conn
}

func newPool(db *sql.DB, size int) *pool {
	db.SetMaxIdleConns(0)
	return &pool{db: db, slots: make(chan struct{}, size)}
}

func (p *pool) with(ctx context.Context, use func(*conn) error) error {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	c, err := p.take(ctx)
	if err != nil {
		return err
	}
	defer p.put(c)
	// A caller who gives up must not cut a commit short.
	c.ctx = context.WithoutCancel(ctx)
	return use(c)
}

func (p *pool) take(ctx context.Context) (*conn, error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		c := p.idle[last]
		p.idle = p.idle[:last]
		return c, nil
	}
	p.mu.Unlock()
	raw, err := p.db.Conn(ctx)
	return &conn{raw: raw, statements: map[string]*sql.Stmt{}}, err
}

func (p *pool) put(c *conn) {
	if c.failed {
		_ = c.close() // It is being dropped for an error that was already reported.
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, c)
}

func (p *pool) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var err error
	for _, c := range p.idle {
		err = errors.Join(err, c.close())
	}
	p.idle = nil
	return errors.Join(err, p.db.Close())
}

// A conn is one database connection, used by one goroutine at a time.
type conn struct {
	raw        *sql.Conn
	ctx        context.Context
	statements map[string]*sql.Stmt
	// tuning is the last statement that the engine configured it with.
	tuning string
	// failed retires the connection, whose state is unknown after an error.
	failed bool
}

func (c *conn) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	statement, err := c.raw.PrepareContext(c.ctx, query)
	if err == nil {
		c.statements[query] = statement
	}
	return statement, c.check(err)
}

func (c *conn) exec(query string, args ...any) error {
	statement, err := c.prepare(query)
	if err == nil {
		_, err = statement.ExecContext(c.ctx, args...)
	}
	return c.check(err)
}

// script runs several statements once, without keeping them.
func (c *conn) script(statements string) error {
	_, err := c.raw.ExecContext(c.ctx, statements)
	return c.check(err)
}

// row returns the Scan of a query's first row, which may fail with sql.ErrNoRows.
func (c *conn) row(query string, args ...any) func(into ...any) error {
	return func(into ...any) error {
		statement, err := c.prepare(query)
		if err != nil {
			return err
		}
		return c.check(statement.QueryRowContext(c.ctx, args...).Scan(into...))
	}
}

func (c *conn) each(query string, args []any, scan func(*sql.Rows) error) error {
	statement, err := c.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(c.ctx, args...)
	if err != nil {
		return c.check(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return c.check(rows.Err())
}

// finish does the work of an open transaction and commits it, or rolls it back
// on an error or a panic.
func (c *conn) finish(work func() error) error {
	committed := false
	defer func() {
		if !committed {
			_ = c.exec("ROLLBACK") // If this fails, retiring the connection rolls back.
		}
	}()
	if err := work(); err != nil {
		return err
	}
	err := c.exec("COMMIT")
	committed = err == nil
	return err
}

func (c *conn) check(err error) error {
	c.failed = c.failed || err != nil && !errors.Is(err, sql.ErrNoRows)
	return err
}

func (c *conn) close() (err error) {
	for _, statement := range c.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.raw.Close())
}
