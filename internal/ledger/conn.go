package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// silenceLimit is how long a database server may take over one statement.
const silenceLimit = lockWait + 4*time.Second

// A conn is one database connection, used by one goroutine at a time.
type conn struct {
	raw        *sql.Conn
	ctx        context.Context
	networked  bool
	statements map[string]*sql.Stmt
	// tuning is the last script that tune ran.
	tuning string
	// answered is set once a statement has succeeded for the present borrower.
	answered bool
	// lockedAt is the server's time when the present borrower got an account's lock.
	lockedAt time.Time
	// failed retires the connection, whose state is unknown after an error.
	failed bool
}

// run prepares a query, once for each connection, and does something with it.
func (c *conn) run(query string, do func(context.Context, *sql.Stmt) error) (err error) {
	ctx := c.ctx
	if c.networked {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, silenceLimit)
		defer cancel()
	}
	statement := c.statements[query]
	if statement == nil {
		if statement, err = c.raw.PrepareContext(ctx, query); err != nil {
			return c.check(err)
		}
		c.statements[query] = statement
	}
	return c.check(do(ctx, statement))
}

func (c *conn) exec(query string, args ...any) error {
	return c.run(query, func(ctx context.Context, statement *sql.Stmt) error {
		_, err := statement.ExecContext(ctx, args...)
		return err
	})
}

// row returns the Scan of a query's first row, which may fail with sql.ErrNoRows.
func (c *conn) row(query string, args ...any) func(into ...any) error {
	return func(into ...any) error {
		return c.run(query, func(ctx context.Context, statement *sql.Stmt) error {
			return statement.QueryRowContext(ctx, args...).Scan(into...)
		})
	}
}

func (c *conn) each(query string, args []any, scan func(*sql.Rows) error) error {
	return c.run(query, func(ctx context.Context, statement *sql.Stmt) error {
		rows, err := statement.QueryContext(ctx, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			c.answered = true
			if err := scan(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

// column returns the one value of each of a query's rows.
func column[T any](c *conn, query string, args ...any) (values []T, err error) {
	err = c.each(query, args, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		values = append(values, value)
		return err
	})
	return values, err
}

// script runs several statements once, without keeping them.
func (c *conn) script(statements string) error {
	_, err := c.raw.ExecContext(c.ctx, statements)
	return c.check(err)
}

// tune runs a script of session settings, unless they are the ones in force.
func (c *conn) tune(settings string) error {
	if c.tuning == settings {
		return nil
	}
	c.tuning = settings
	return c.script(settings)
}

// finish does the work of an open transaction and commits it, or rolls it back
// on an error or a panic.
func (c *conn) finish(work func() error) error {
	committed := false
	defer func() {
		if !committed && !c.failed {
			_ = c.exec("ROLLBACK") // Retiring a failed connection rolls back too.
		}
	}()
	if err := work(); err != nil {
		return err
	}
	err := c.exec("COMMIT")
	committed = err == nil
	if err != nil && (c.networked || syncFailed(err)) {
		return fmt.Errorf("%w: %w", ErrAnswerLost, err)
	}
	return err
}

func (c *conn) check(err error) error {
	if err == nil || errors.Is(err, sql.ErrNoRows) {
		c.answered = true
		return err
	}
	c.failed = true
	return driverError{err}
}

func (c *conn) close() (err error) {
	for _, statement := range c.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.raw.Close())
}
