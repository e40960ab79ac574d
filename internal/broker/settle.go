package broker

import (
	"context"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
)

// settleBudget is how long one call spends on live candles. It leaves room for
// quotes and a lock inside a host's deadline; the next call goes on from there.
const settleBudget = 6 * time.Second

// Mark settles the resting orders and returns live prices for the positions in
// Seen. Like every measurement of equity, it can trip the kill switch.
func (b *Broker) Mark(ctx context.Context) (prices account.Prices, err error) {
	if err := b.Look(ctx); err != nil {
		return prices, err
	}
	if s := b.Seen.State; len(s.Followed()) == 0 && s.Day.StartEquity == nil {
		return prices, nil // There is nothing to price, and no day to measure.
	}
	if err := b.CatchUp(ctx); err != nil {
		return prices, err
	}
	err = b.withPrices(ctx, b.Ledger.View, "", func(_ *ledger.Tx, live account.Prices) error {
		prices = live
		return nil
	})
	// While settling is behind, the books are not yet those that the prices apply to.
	if err != nil || b.Behind != "" || b.Settings.Broken != nil || account.SettleLive(b.Seen.State, prices, b.terms(), b.Now) == nil {
		return prices, err
	}
	_, err = b.record(ctx, func(tx *ledger.Tx) []account.Event {
		return account.SettleLive(tx.State, prices.Live(tx.Now, b.terms().MaxQuoteAge()), b.terms(), tx.Now)
	})
	return prices, err
}

// Settle is Mark for a call that has no use for the marks. With no order resting
// it only looks at the account.
func (b *Broker) Settle(ctx context.Context) error {
	if err := b.Look(ctx); err != nil || len(b.Seen.State.Open) == 0 {
		return err
	}
	_, err := b.Mark(ctx)
	return err
}

// SettledThrough is the time of the first candle that settling has yet to see.
func (b *Broker) SettledThrough() time.Time { return b.Seen.State.SettleFrom(b.Seen.Notes.Settled) }

func (b *Broker) refuseBehind() *account.Refusal {
	return account.Refuse(account.Settling, "The open orders are settled only up to %s (%s), so nothing was done. "+
		"Call again: each call settles further. If that time does not move on, tell the owner.", b.SettledThrough().Format(time.RFC3339), b.Behind)
}

// CatchUp runs the resting orders through the finished candles not yet seen,
// committing page by page. If it cannot finish, it says why in Behind. The
// broker must have seen the account.
func (b *Broker) CatchUp(ctx context.Context) error {
	b.Behind = ""
	if len(b.Seen.State.Open) == 0 {
		return nil
	}
	s := settler{Broker: b, interval: time.Minute, began: b.Now, history: account.History{Pages: map[account.Symbol]account.Page{}}}
	fetching := ctx
	if replay := b.Seen.State.Replay; replay != nil {
		s.interval = replay.Interval()
	} else {
		var cancel context.CancelFunc
		fetching, cancel = context.WithTimeout(ctx, settleBudget)
		defer cancel()
	}

	for len(b.Seen.State.Open) > 0 && s.from().Before(s.until()) {
		from := s.from()
		switch err := s.fetch(fetching); {
		case errors.Is(err, errUnpublished):
			return nil
		case err != nil && fetching.Err() != nil:
			b.Behind = "there is more history than one call has time for"
			return ctx.Err()
		case err != nil:
			b.Behind = err.Error()
			return nil
		}
		if err := b.Update(ctx, s.commit); err != nil {
			return err
		}
		if s.needs == nil && !s.from().After(from) && !s.lacksPage() {
			break // The exchange has yet to publish the last minute.
		}
	}
	return nil
}
