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
	var row candlefile.Row
	numbers := []*candlefile.Number{&row.Open, &row.High, &row.Low, &row.Close, &row.Volume}
	return scanBlocks(ctx, books, recording, symbol, from, numbers, func(opened int64) bool {
		if row.Time, row.NoVolume = opened, row.Volume.Digits == unknownDigits; row.NoVolume {
			row.Volume.Digits = 0
		}
		return visit(&row)
	})
}

// scanBlocks visits the rows under a key from a time on, while visit returns true. It
// reads each into numbers, and gives visit its time in seconds since 1970.
func scanBlocks(
	ctx context.Context, books *ledger.Ledger, recording string, key account.Symbol, from time.Time,
	numbers []*candlefile.Number, visit func(seconds int64) bool,
) error {
	for second := from.Add(time.Second - 1).Unix(); ; {
		block, err := books.BlockFrom(ctx, recording, key, time.Unix(second, 0))
		if err != nil {
			return err
		} else if block == "" {
			return checkStored(ctx, books, recording, key)
		}
		r := openBlock(block)
		for r.next(numbers...) {
			if r.time >= second && !visit(r.time) {
				return nil
			}
		}
		if r.err != nil {
			return r.err
		} else if r.time < second {
			return errDamagedBlock // It ends before the ledger says, and would be fetched for ever.
		}
		second = r.time + 1
	}
}

func checkStored(ctx context.Context, books *ledger.Ledger, recording string, symbol account.Symbol) error {
	block, err := books.BlockFrom(ctx, recording, symbol, time.Unix(0, 0))
	if err == nil && block == "" {
		return errNotStored
	}
	return err
}
