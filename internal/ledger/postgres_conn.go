package ledger

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// silenceLimit is how long the server may take over one round trip.
const silenceLimit = lockWait + 4*time.Second

// A postgresConn is a conn for the length of one loan from the pool.
type postgresConn struct {
	raw *pgx.Conn
	// answered is set once the server has answered on this loan.
	answered bool
	// failure is the first error. Nothing is sent after it.
	failure error
}

func (c *postgresConn) exec(statement string, args ...any) error {
	return c.each(statement, args, func(Scan) error { return nil })
}

func (c *postgresConn) each(query string, args []any, use func(Scan) error) error {
	if c.failure != nil {
		return c.failure
	}
	ctx, cancel := context.WithTimeout(context.Background(), silenceLimit)
	defer cancel()
	rows, err := c.raw.Query(ctx, query, args...)
	if err != nil {
		return c.check(err)
	}
	defer rows.Close()
	for rows.Next() {
		c.answered = true
		if err := use(rows.Scan); err != nil {
			return c.check(err)
		}
	}
	return c.check(rows.Err())
}

// script has no time limit, since a migration may take long.
func (c *postgresConn) script(statements string) error {
	_, err := c.raw.Exec(context.Background(), statements)
	return c.check(err)
}

// transact does work and commits it, or rolls it back on an error or a panic.
func (c *postgresConn) transact(d durability, work func(conn) error) error {
	if err := c.exec("BEGIN ISOLATION LEVEL READ COMMITTED"); err != nil {
		return err
	}
	defer c.rollBack()
	if d == unsynced {
		err := c.exec("SELECT set_config('synchronous_commit', 'off', true), set_config('lock_timeout', $1, true)",
			fmt.Sprint(d.lockWait().Milliseconds()))
		if err != nil {
			return err
		}
	}
	if err := work(c); err != nil {
		return err
	}
	if err := c.exec("COMMIT"); err != nil {
		return fmt.Errorf("%w: %w", ErrAnswerLost, err)
	}
	return nil
}

// rollBack ends the transaction if it is still open. If it cannot, closing the connection does.
func (c *postgresConn) rollBack() {
	const idle = 'I'
	if c.raw.PgConn().TxStatus() != idle {
		_ = c.exec("ROLLBACK")
	}
}

// check records the outcome of a round trip.
func (c *postgresConn) check(err error) error {
	if err == nil {
		c.answered = true
		return nil
	}
	c.failure = driverError{err}
	return c.failure
}

func (c *postgresConn) close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	_ = c.raw.Close(ctx) // The caller already has the error that matters.
}
