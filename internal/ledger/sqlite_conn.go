package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// A sqliteConn is a conn that keeps its statements prepared.
type sqliteConn struct {
	raw        *sql.Conn
	statements map[string]*sql.Stmt
	// pragmas are the settings that the last transaction began with.
	pragmas string
	// failed tells the pool to close the connection, whose state is unknown after an error.
	failed bool
}

func newSQLiteConn(raw *sql.Conn) *sqliteConn {
	return &sqliteConn{raw: raw, statements: map[string]*sql.Stmt{}}
}

func (c *sqliteConn) exec(statement string, args ...any) error {
	prepared, err := c.prepare(statement)
	if err == nil {
		_, err = prepared.Exec(args...)
	}
	return c.check(err)
}

func (c *sqliteConn) each(query string, args []any, use func(Scan) error) error {
	prepared, err := c.prepare(query)
	if err != nil {
		return c.check(err)
	}
	rows, err := prepared.Query(args...)
	if err != nil {
		return c.check(err)
	}
	defer rows.Close()
	for scan := rows.Scan; rows.Next(); {
		if err := use(scan); err != nil {
			return c.check(err)
		}
	}
	return c.check(rows.Err())
}

func (c *sqliteConn) script(statements string) error {
	_, err := c.raw.ExecContext(context.Background(), statements)
	return c.check(err)
}

func (c *sqliteConn) prepare(query string) (*sql.Stmt, error) {
	if prepared := c.statements[query]; prepared != nil {
		return prepared, nil
	}
	prepared, err := c.raw.PrepareContext(context.Background(), query)
	if err == nil {
		c.statements[query] = prepared
	}
	return prepared, err
}

// transact does work and commits it, or rolls it back on an error or a panic.
func (c *sqliteConn) transact(d durability, work func(conn) error) error {
	if err := c.begin(d); err != nil {
		return err
	}
	committed := false
	defer func() {
		// A failed connection is about to be closed, which rolls back too.
		if !committed && !c.failed {
			_ = c.exec("ROLLBACK")
		}
	}()
	if err := work(c); err != nil {
		return err
	}
	err := c.exec("COMMIT")
	committed = err == nil
	if syncFailed(err) {
		return fmt.Errorf("%w: %w", ErrAnswerLost, err)
	}
	return err
}

func (c *sqliteConn) begin(d durability) error {
	level := "FULL"
	if d == unsynced {
		level = "NORMAL"
	}
	pragmas := fmt.Sprintf("PRAGMA synchronous = %s; PRAGMA busy_timeout = %d", level, d.lockWait().Milliseconds())
	if c.pragmas != pragmas {
		if err := c.script(pragmas); err != nil {
			return err
		}
		c.pragmas = pragmas
	}
	return c.exec("BEGIN IMMEDIATE")
}

// check marks the connection as failed if there is an error.
func (c *sqliteConn) check(err error) error {
	if err == nil {
		return nil
	}
	c.failed = true
	return driverError{err}
}

func (c *sqliteConn) close() (err error) {
	for _, statement := range c.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.raw.Close())
}
