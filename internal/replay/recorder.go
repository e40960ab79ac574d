package replay

import (
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/replay/candlefile"
)

const (
	// blockCandles keeps a block cheap to read for one quote.
	blockCandles = 1024
	// batchBlocks is how many blocks are written under one lock: about 2 MB.
	batchBlocks = 64
)

// A recorder stores rows in a recording, in blocks. The rows under one key are added oldest
// first, and finished before those of the next.
type recorder struct {
	books     *ledger.Ledger
	recording string
	block     blockWriter
	batch     []ledger.Block
}

func (r *recorder) addCandle(ctx context.Context, symbol account.Symbol, row candlefile.Row) error {
	if row.NoVolume {
		row.Volume.Digits = unknownDigits
	}
	return r.add(ctx, symbol, row.Time, row.Open, row.High, row.Low, row.Close, row.Volume)
}

func (r *recorder) add(ctx context.Context, key account.Symbol, seconds int64, numbers ...candlefile.Number) error {
	if r.block.add(seconds, numbers...); r.block.rows == blockCandles {
		r.closeBlock(key)
	}
	if len(r.batch) == batchBlocks {
		return r.finish(ctx, key)
	}
	return nil
}

func (r *recorder) closeBlock(key account.Symbol) {
	if r.block.rows > 0 {
		through := time.Unix(r.block.lastTime, 0)
		r.batch = append(r.batch, ledger.Block{Symbol: key, Through: through, Candles: r.block.seal()})
		r.block = blockWriter{data: r.block.data[:0]}
	}
}

// finish writes to the ledger all that is waiting.
func (r *recorder) finish(ctx context.Context, key account.Symbol) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r.closeBlock(key)
	batch := r.batch
	r.batch = nil
	return r.books.AddBlocks(ctx, r.recording, batch)
}
