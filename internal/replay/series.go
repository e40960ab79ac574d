package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/replay/candlefile"
)

// A series says where a pair's figures are stored, and how a blind account disguises them.
type series struct {
	Mask
	recording string
	shift     time.Duration
	isBlind   bool
}

// scan visits the candles as the account sees them. It knows nothing of the clock.
func (s series) scan(
	ctx context.Context, books *ledger.Ledger, from time.Time, visit func(*candlefile.Row) bool,
) error {
	return scanStored(ctx, books, s.recording, s.Real, from.Add(-s.shift), func(row *candlefile.Row) bool {
		if row.Time += int64(s.shift / time.Second); s.isBlind {
			s.apply(row)
		}
		return visit(row)
	})
}

func (s series) shownTime(seconds int64) time.Time { return time.Unix(seconds, 0).UTC().Add(s.shift) }

func (s series) shownPrice(price candlefile.Number) money.Amount {
	if s.isBlind {
		price = scaled(price, s.Price)
	}
	return price.Amount()
}

func (s series) calendar() account.Calendar { return account.Calendar{Shift: s.shift} }

func (f Feed) seriesOf(ctx context.Context, symbol account.Symbol) (series, error) {
	if !slices.Contains(f.Symbols, symbol) {
		return series{}, fmt.Errorf("this account has candles of %s only", strings.Join(f.Coins(), ", "))
	}
	disguise, stored, err := DisguiseOf(ctx, f.Ledger, f.Recording)
	mask, isBlind := disguise.Coins[symbol]
	mask.Real = cmp.Or(mask.Real, symbol)
	return series{mask, stored, disguise.Shift(), isBlind}, err
}
