package ledger

import (
	"context"
	"crypto/rand"
	"time"

	"attest/internal/account"
)

// abandonedAfter is how long an import may take. A recording that nothing has
// claimed by then was left by a process that died.
const abandonedAfter = 24 * time.Hour

// A Block is a run of one pair's candles, in a form that the ledger does not read.
type Block struct {
	Symbol account.Symbol
	// Through is when the last of the candles opened.
	Through time.Time
	Candles string
}

// StartRecording returns the id of a new, empty recording. It first clears what was abandoned.
func (l *Ledger) StartRecording(ctx context.Context) (string, error) {
	if err := l.ClearAbandoned(ctx); err != nil {
		return "", err
	}
	id := rand.Text()
	return id, l.write(ctx, synced, func(c conn) error { return l.addRecording(c, id) })
}

func (l *Ledger) addRecording(c conn, id string) error {
	now, err := l.engine.now(c)
	if err != nil {
		return err
	}
	return c.exec(`INSERT INTO recordings (id, started) VALUES ($1, $2)`, id, now.UnixMilli())
}

// AddBlocks stores blocks in one transaction. Callers pass a few at a time, so
// that orders on other accounts get their turn. If two blocks of a pair end at
// the same time the second is ignored, since the caller refuses overlapping candles.
func (l *Ledger) AddBlocks(ctx context.Context, recording string, blocks []Block) error {
	const insert = `INSERT INTO candle_blocks (recording, symbol, through, candles) VALUES ($1, $2, $3, $4)
		ON CONFLICT DO NOTHING`
	return l.write(ctx, synced, func(c conn) error {
		for _, block := range blocks {
			err := c.exec(insert, recording, string(block.Symbol), block.Through.UnixMilli(), block.Candles)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// BlockFrom returns the candles of the first block that reaches a time, or ""
// if the pair's candles end before it.
func (l *Ledger) BlockFrom(
	ctx context.Context, recording string, symbol account.Symbol, from time.Time,
) (candles string, err error) {
	const query = `SELECT candles FROM candle_blocks WHERE recording = $1 AND symbol = $2 AND through >= $3
		ORDER BY through LIMIT 1`
	err = l.read(ctx, func(c conn) error {
		_, err := queryRow(c, query, recording, string(symbol), from.UnixMilli()).Scan(&candles)
		return err
	})
	return candles, err
}

// dropRecording deletes a few blocks in each transaction, so that orders get their turn.
func (l *Ledger) dropRecording(ctx context.Context, id string) error {
	return l.writeUntilDone(ctx, func(c conn) (done bool, err error) {
		if err := c.exec(`DELETE FROM candle_blocks WHERE recording = $1 AND (symbol, through) IN
			(SELECT symbol, through FROM candle_blocks WHERE recording = $1 LIMIT 256)`, id); err != nil {
			return false, err
		}
		more, err := queryRow(c, `SELECT 1 FROM candle_blocks WHERE recording = $1 LIMIT 1`, id).Scan(new(int))
		if err != nil || more {
			return false, err
		}
		return true, c.exec(`DELETE FROM recordings WHERE id = $1`, id)
	})
}
