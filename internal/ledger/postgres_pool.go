package ledger

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	postgresWriters = 8
	postgresReaders = 8
	connectWait     = 5 * time.Second
	closeWait       = time.Second
)

// A postgresPool shares one pgxpool between writers and readers. Each side has its
// own quota, so that writers who wait for a lock cannot take every connection.
type postgresPool struct {
	conns            *pgxpool.Pool
	writers, readers gate
}

func newPostgresPool(ctx context.Context, config *pgxpool.Config) (*postgresPool, error) {
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectWait
	}
	config.MaxConns = postgresWriters + postgresReaders
	config.AfterConnect = configureSession
	// A ping costs a round trip, and lend copes with a dead connection without one.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	conns, err := pgxpool.NewWithConfig(ctx, config)
	return &postgresPool{conns, make(gate, postgresWriters), make(gate, postgresReaders)}, err
}

// configureSession makes commits durable, whatever the server's default. The idle
// timeout frees an account that was locked by a machine which has since vanished.
func configureSession(ctx context.Context, c *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	_, err := c.Exec(ctx, fmt.Sprintf(
		"SET synchronous_commit = on; SET lock_timeout = %d; SET idle_in_transaction_session_timeout = '30s'",
		lockWait.Milliseconds()))
	return err
}

func (p *postgresPool) read(ctx context.Context, use func(conn) error) error {
	if err := p.readers.enter(ctx, lockWait); err != nil {
		return err
	}
	defer p.readers.leave()
	return p.lend(ctx, func(c *postgresConn) error { return use(c) })
}

func (p *postgresPool) write(ctx context.Context, d durability, work func(conn) error) error {
	if err := p.writers.enter(ctx, d.lockWait()); err != nil {
		return err
	}
	defer p.writers.leave()
	return p.lend(ctx, func(c *postgresConn) error { return c.transact(d, work) })
}

// lend runs use on a connection. After the server restarts, the pool's connections
// are all dead and fail before anything is done, so use gets one more try on a new one.
func (p *postgresPool) lend(ctx context.Context, use func(*postgresConn) error) error {
	// As on SQLite, a caller who has given up is still served if that takes no waiting.
	if ctx.Err() != nil && p.conns.Stat().IdleConns() > 0 {
		ctx = context.WithoutCancel(ctx)
	}
	wasDead, err := p.lendOnce(ctx, use)
	if wasDead {
		p.conns.Reset()
		_, err = p.lendOnce(ctx, use)
	}
	return err
}

func (p *postgresPool) lendOnce(ctx context.Context, use func(*postgresConn) error) (wasDead bool, err error) {
	pooled, err := p.conns.Acquire(ctx)
	if err != nil {
		return false, driverError{err}
	}
	defer pooled.Release()
	c := &postgresConn{raw: pooled.Conn()}
	err = use(c)
	wasDead = !c.answered && c.raw.IsClosed()
	if c.failure != nil {
		// The server may have become a read-only standby. A new connection can find the primary.
		c.close()
	}
	return wasDead, err
}

// shutDown does not wait long, since pgxpool would give a hung server 15 s to say goodbye.
func (p *postgresPool) shutDown() {
	closed := make(chan struct{})
	go func() {
		p.conns.Close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(closeWait):
	}
}
