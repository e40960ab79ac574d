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
	for goesOn := true; goesOn; {
		block, err := books.BlockFrom(ctx, recording, symbol, from)
		if err != nil {
			return err
		} else if block == "" {
			return checkStored(ctx, books, recording, symbol)
		}
		var last int64
		err = decode(block, func(row *candlefile.Row) bool {
			last = row.Time
			goesOn = time.Unix(row.Time, 0).Before(from) || visit(row)
			return goesOn
		})
		if err != nil {
			return err
		}
		from = time.Unix(last+1, 0)
	}
	return nil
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
