package replay

import (
	"context"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/money"
	"attest/internal/replay/candlefile"
)

// actionsKey is the name under which a recording keeps a stock's splits and dividends, if it has any.
func actionsKey(symbol account.Symbol) account.Symbol { return symbol + "/actions" }

// actionsIn returns the splits and dividends in (from, through], which must not reach past the clock.
func (f Feed) actionsIn(
	ctx context.Context, s series, from, through time.Time,
) (actions []account.CorporateAction, err error) {
	visit := func(stored *candlefile.Action) bool {
		action := account.CorporateAction{Time: time.Unix(stored.Time, 0).UTC().Add(s.shift)}
		if action.Time.After(through) {
			return false
		}
		if split := stored.Split; split != (candlefile.Ratio{}) {
			action.Split = account.Ratio{New: money.New(split.New, 0), Old: money.New(split.Old, 0)}
		}
		if action.Dividend = stored.Dividend.Amount(); s.isBlind {
			action.Dividend = scaled(stored.Dividend, s.Price).Amount()
		}
		actions = append(actions, action)
		return true
	}
	err = scanActions(ctx, f.Ledger, s.recording, s.Real, from.Add(time.Millisecond-s.shift), visit)
	if errors.Is(err, errNotStored) {
		return nil, nil
	}
	return actions, err
}
