package market

import (
	"context"
	"fmt"

	"attest/internal/account"
	"attest/internal/money"
	"attest/internal/nyse"
)

// stockJumpPercent is half of what a 5-for-4 split takes off a price.
const stockJumpPercent = 10

func hasJumped(price, last money.Amount) bool {
	return !last.IsZero() && !isWithin(stockJumpPercent, price, last)
}

// jumpsIn reports whether any of some candles opens far from the price before it.
func jumpsIn(candles []account.Candle, last money.Amount) bool {
	for i := range candles {
		if hasJumped(candles[i].Open, last) {
			return true
		}
		last = candles[i].Close
	}
	return false
}

// afterActions squares a price with its stock's splits and dividends. One from before the latest open is
// adjusted for them. One that has jumped is given only once they have been looked up afresh.
func (f *Feed) afterActions(ctx context.Context, v *venue, pair Pair, quote account.Quote) (account.Quote, error) {
	now, remembered := f.now(), f.remembered(pair)
	since, actions := now.Add(-lateActions), v.knownActions(pair.Symbol)
	// jump returns the price as it is after the actions, and any last price that this is far from.
	jump := func() (price, last money.Amount) {
		price = adjusted(quote.Bid, actionsIn(actions, quote.Time, now))
		before := adjusted(remembered.Bid, actionsIn(actions, remembered.Start, now))
		for _, last := range [...]money.Amount{pair.LastPrice, before} {
			if hasJumped(price, last) {
				return price, last
			}
		}
		return price, money.Zero
	}

	var err error
	if price, last := jump(); !last.IsZero() {
		if actions, err = v.freshActions(ctx, pair.Symbol, since, now); err != nil {
			return quote, fmt.Errorf("its price jumped from %s to %s, and is held back until its splits "+
				"can be looked up: %w", last.Price(), price.Price(), err)
		}
	} else if quote.Time.Before(nyse.Latest(now).Opens) {
		if actions, err = v.actions(ctx, pair.Symbol, since); err != nil {
			return quote, fmt.Errorf("its splits and dividends could not be looked up: %w", err)
		}
	}
	price, last := jump()
	if quote.Actions = actionsIn(actions, since, now); !last.IsZero() {
		quote.Warning = fmt.Sprintf("%s jumped from %s to %s, and %s reports no split that explains it.",
			pair.Symbol, last.Price(), price.Price(), v.Source)
	}
	if quote.Basis != "" {
		quote.Bid, quote.Ask, quote.Time = price, price, inMillis(now)
	}
	return quote, nil
}

func adjusted(price money.Amount, actions []account.CorporateAction) money.Amount {
	for _, action := range actions {
		price = action.Price(price)
	}
	return price
}

// rememberStocks stores the prices that were given.
func (f *Feed) rememberStocks(v *venue, results quoteResults) {
	now := f.now()
	changed := map[account.Symbol]acceptedPrice{}
	for symbol, r := range results {
		old := f.remembered(Pair{Symbol: symbol})
		if r.err == nil && old.isOutdatedBy(r.value.Bid, now) {
			changed[symbol] = acceptedPrice{span{now, acceptedFor}, r.value.Bid, v.key}
		}
	}
	f.accept(changed)
}
