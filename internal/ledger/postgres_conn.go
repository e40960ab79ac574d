package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// silenceLimit is how long the server may take over one round trip.
	silenceLimit = lockWait + 4*time.Second
	// maxBuffered bounds the memory of a long transaction, such as an import.
	maxBuffered = 256
)

// A postgresConn is a conn for the length of one loan from the pool.
//
// In a transaction it saves round trips by buffering statements that return no
// rows. They are sent, in order, ahead of the next query or the commit, so a query
// sees every write before it. An order takes three round trips: BEGIN with the
// lock, one lookup, and the writes with COMMIT.
type postgresConn struct {
	raw           *pgx.Conn
	inTransaction bool
	buffered      []*pgx.QueuedQuery
	// answered is set once the server has answered on this loan.
	answered bool
	// failure is the first error. Nothing is sent after it, so a transaction
	// cannot commit without one of its writes, even if the error was ignored.
	failure error
}

func (c *postgresConn) exec(statement string, args ...any) error {
	c.buffer(statement, slices.Clone(args)...)
	if c.inTransaction && len(c.buffered) < maxBuffered {
		return c.failure
	}
	return c.flush()
}

func (c *postgresConn) each(query string, args []any, use func(Scan) error) error {
	c.buffer(query, args...).Query(func(rows pgx.Rows) error {
		for scan := rows.Scan; rows.Next(); {
			c.answered = true
			if err := use(scan); err != nil {
				return err
			}
		}
		return nil
	})
	return c.flush()
}

// script has no time limit, since a migration may take long.
func (c *postgresConn) script(statements string) error {
	if err := c.flush(); err != nil {
		return err
	}
	_, err := c.raw.Exec(context.Background(), statements)
	return c.check(err)
}

// transact does work and commits it, or rolls it back on an error or a panic.
func (c *postgresConn) transact(d durability, work func(conn) error) error {
	c.inTransaction = true
	defer c.rollBack()
	c.buffer("BEGIN ISOLATION LEVEL READ COMMITTED")
	if d == unsynced {
		// The "true" limits each setting to this transaction.
		c.buffer("SELECT set_config('synchronous_commit', 'off', true), set_config('lock_timeout', $1, true)",
			strconv.FormatInt(d.lockWait().Milliseconds(), 10))
	}
	if err := work(c); err != nil {
		return err
	}
	return c.commit()
}

// commit sends the buffered writes and COMMIT together. Its error is an
// ErrAnswerLost unless it is certain that the COMMIT did not run.
func (c *postgresConn) commit() error {
	// The pool tries again on a connection that never answered, which is not safe after a COMMIT.
	if !c.answered || c.failure != nil {
		if err := c.flush(); err != nil {
			return err
		}
	}
	writesSucceeded := false
	c.buffer("COMMIT").Fn = func(results pgx.BatchResults) error {
		writesSucceeded = true
		_, err := results.Exec()
		return err
	}
	err := c.flush()
	if err != nil && (writesSucceeded || !abortsBatch(err)) {
		return fmt.Errorf("%w: %w", ErrAnswerLost, err)
	}
	return err
}

// abortsBatch reports whether an error proves that the statements after it did not run.
// A broken connection proves nothing, even when a pooler reports it in the server's name.
func abortsBatch(err error) bool {
	if _, neverRun := errors.AsType[pgx.ErrPreprocessingBatch](err); neverRun {
		return true
	}
	const connectionExceptions = "08" // A class of error codes.
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.SeverityUnlocalized == "ERROR" && !strings.HasPrefix(refusal.Code, connectionExceptions)
}

// rollBack ends the transaction if it is still open. After a failure it sends
// nothing, and closing the connection rolls back instead.
func (c *postgresConn) rollBack() {
	const idle = 'I'
	c.inTransaction, c.buffered = false, nil
	if c.raw.PgConn().TxStatus() != idle {
		_ = c.exec("ROLLBACK")
	}
}

func (c *postgresConn) buffer(statement string, args ...any) *pgx.QueuedQuery {
	queued := &pgx.QueuedQuery{SQL: statement, Arguments: args}
	c.buffered = append(c.buffered, queued)
	return queued
}

// flush sends what is buffered in one round trip. It takes one more to prepare
// any statements that are new to the connection.
func (c *postgresConn) flush() error {
	batch := &pgx.Batch{QueuedQueries: c.buffered}
	c.buffered = nil
	if c.failure != nil || batch.Len() == 0 {
		return c.failure
	}
	ctx, cancel := context.WithTimeout(context.Background(), silenceLimit)
	defer cancel()
	return c.check(c.raw.SendBatch(ctx, batch).Close())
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
