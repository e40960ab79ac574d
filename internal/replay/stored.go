package replay

import (
	"context"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/replay/candlefile"
)

// errNotStored is met by an account that was imported from another ledger.
var errNotStored = errors.New("the account's candles are not in this ledger. " +
	"A new account can be opened from the files")

// scanStored visits a pair's candles as they are stored, from a time on, while visit returns true.
func scanStored(
	ctx context.Context, books *ledger.Ledger, recording string, symbol account.Symbol, from time.Time,
	visit func(*candlefile.Row) bool,
) error {
	read := func(block string, from int64) (last int64, goesOn bool, err error) {
		err = decode(block, func(row *candlefile.Row) bool {
			last = row.Time
			goesOn = last < from || visit(row)
			return goesOn
		})
		return last, goesOn, err
	}
	return scanBlocks(ctx, books, recording, symbol, from, read)
}

// scanRates is scanStored for a pair's funding.
func scanRates(
	ctx context.Context, books *ledger.Ledger, recording string, symbol account.Symbol, from time.Time,
	visit func(*storedRate) bool,
) error {
	read := func(block string, from int64) (last int64, goesOn bool, err error) {
		err = decodeRates(block, func(rate *storedRate) bool {
			last = rate.Time
			goesOn = last < from || visit(rate)
			return goesOn
		})
		return last, goesOn, err
	}
	return scanBlocks(ctx, books, recording, fundingKey(symbol), from, read)
}

// scanBlocks passes read each block that reaches a time, with the first whole second from that time on.
func scanBlocks(
	ctx context.Context, books *ledger.Ledger, recording string, key account.Symbol, from time.Time,
	read func(block string, from int64) (last int64, goesOn bool, err error),
) error {
	for second := from.Add(time.Second - 1).Unix(); ; {
		block, err := books.BlockFrom(ctx, recording, key, time.Unix(second, 0))
		if err != nil {
			return err
		} else if block == "" {
			return checkStored(ctx, books, recording, key)
		}
		last, goesOn, err := read(block, second)
		if err != nil || !goesOn {
			return err
		}
		second = last + 1
	}
}

func checkStored(ctx context.Context, books *ledger.Ledger, recording string, symbol account.Symbol) error {
	block, err := books.BlockFrom(ctx, recording, symbol, time.Unix(0, 0))
	if err == nil && block == "" {
		return errNotStored
	}
	return err
}

// Share swaps newly imported candles for the ledger's earlier copy of the same, if it has one.
func Share(ctx context.Context, books *ledger.Ledger, im Imported) (Imported, error) {
	twin, err := books.Twin(ctx, im.Recording)
	if twin == "" || err != nil {
		return im, err
	}
	own := im.Recording
	im.Recording = twin
	return im, books.DropUnclaimed(ctx, own)
}
