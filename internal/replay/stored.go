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
	timeOf := func(row *candlefile.Row) int64 { return row.Time }
	return scanBlocks(ctx, books, recording, symbol, from, reading(decode, timeOf, visit))
}

// scanRates is scanStored for a pair's funding.
func scanRates(
	ctx context.Context, books *ledger.Ledger, recording string, symbol account.Symbol, from time.Time,
	visit func(*storedRate) bool,
) error {
	timeOf := func(rate *storedRate) int64 { return rate.Time }
	return scanBlocks(ctx, books, recording, fundingKey(symbol), from, reading(decodeRates, timeOf, visit))
}

// scanActions is scanStored for a stock's splits and dividends.
func scanActions(
	ctx context.Context, books *ledger.Ledger, recording string, symbol account.Symbol, from time.Time,
	visit func(*candlefile.Action) bool,
) error {
	timeOf := func(action *candlefile.Action) int64 { return action.Time }
	return scanBlocks(ctx, books, recording, actionsKey(symbol), from, reading(decodeActions, timeOf, visit))
}

// A blockVisit goes through a block from a second on. It returns the last time that it came to.
type blockVisit func(block string, from int64) (last int64, goesOn bool, err error)

func reading[T any](decode func(string, func(*T) bool) error, timeOf func(*T) int64, visit func(*T) bool) blockVisit {
	return func(block string, from int64) (last int64, goesOn bool, err error) {
		err = decode(block, func(item *T) bool {
			last = timeOf(item)
			goesOn = last < from || visit(item)
			return goesOn
		})
		return last, goesOn, err
	}
}

// scanBlocks passes read each block that reaches a time, with the first whole second from that time on.
func scanBlocks(
	ctx context.Context, books *ledger.Ledger, recording string, key account.Symbol, from time.Time, read blockVisit,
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
