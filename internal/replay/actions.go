package replay

import (
	"context"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/replay/candlefile"
)

// actionsKey is the name under which a recording keeps a stock's splits and dividends, if it has any.
func actionsKey(symbol account.Symbol) account.Symbol { return symbol + "/actions" }

// actionsIn returns the splits and dividends in (from, through], which must not reach past the clock.
func (f Feed) actionsIn(
	ctx context.Context, s series, from, through time.Time,
) (actions []account.CorporateAction, err error) {
	var newShares, oldShares, dividend candlefile.Number
	numbers, after := []*candlefile.Number{&newShares, &oldShares, &dividend}, from.Add(time.Millisecond-s.shift)
	err = scanBlocks(ctx, f.Ledger, s.recording, actionsKey(s.Real), after, numbers, func(opens int64) bool {
		action := account.CorporateAction{Time: s.shownTime(opens), Dividend: s.shownPrice(dividend)}
		if action.Time.After(through) {
			return false
		}
		if newShares.Digits != 0 {
			action.Split = account.Ratio{New: newShares.Amount(), Old: oldShares.Amount()}
		}
		actions = append(actions, action)
		return true
	})
	if errors.Is(err, errNotStored) {
		return nil, nil
	}
	return actions, err
}
