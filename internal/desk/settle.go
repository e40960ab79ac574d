package desk

import (
	"context"
	"errors"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
)

// Priced are books with live prices for the coins that they follow.
type Priced struct {
	Books
	Prices account.Prices
}

// Settle brings the account up to the present: its resting orders meet the candles
// not yet seen, and then the live prices. If none is waiting, it fetches nothing.
func (d Desk) Settle(ctx context.Context) (Books, error) {
	v := d.visit()
	err := v.settle(ctx)
	return v.books, err
}

// SettleAndPrice is Settle for a call that values the account, and so always fetches
// its prices. Like every measurement of equity, it can trip the kill switch.
func (d Desk) SettleAndPrice(ctx context.Context) (Priced, error) {
	v := d.visit()
	prices, err := v.settleAndPrice(ctx)
	return Priced{v.books, prices}, err
}

func (v *visit) settle(ctx context.Context) error {
	if err := v.view(ctx, nothing); err != nil || !v.books.State.NeedsSettling() {
		return err
	}
	_, err := v.settleAndPrice(ctx)
	return err
}

func (v *visit) settleAndPrice(ctx context.Context) (prices account.Prices, err error) {
	if err := v.view(ctx, nothing); err != nil {
		return prices, err
	}
	if err := v.readOnIfUnwritable(v.settleHistory(ctx)); err != nil {
		return prices, err
	}
	if len(v.books.State.Followed()) > 0 {
		err = v.withPrices(ctx, v.Ledger.View, "", func(_ *ledger.Tx, live account.Prices) error {
			prices = live
			return nil
		})
	}
	// While settling is behind, the books are not yet those that the prices apply to.
	if err != nil || v.books.Behind != "" || v.Settings.Broken != nil {
		return prices, err
	}
	return prices, v.readOnIfUnwritable(v.settleLive(ctx, prices))
}

// readOnIfUnwritable lets a read show the stored books, with a warning, if what settling found cannot be stored.
func (v *visit) readOnIfUnwritable(err error) error {
	switch {
	case !errors.Is(err, ledger.ErrUnwritable):
		return err
	case v.books.State.NeedsSettling():
		v.books.Behind = err.Error()
	default:
		v.books.Doubts = append(v.books.Doubts, "A trip of the kill switch is due, but "+err.Error()+".")
	}
	return nil
}

// settleLive stores what follows from live prices. Mostly nothing does, and then it takes no lock.
func (v *visit) settleLive(ctx context.Context, prices account.Prices) error {
	expected := account.SettleLive(v.books.State, prices, v.terms(), v.books.Now)
	if expected == nil {
		return nil
	}
	_, err := v.record(ctx, func(tx *ledger.Tx) []account.Event {
		return account.SettleLive(tx.State, prices, v.terms(), tx.Now)
	})
	if !slices.ContainsFunc(expected, isMoreThanMeasuring) {
		return ctx.Err() // A full disk is no reason to withhold the figures. The next call measures again.
	}
	return err
}

func isMoreThanMeasuring(event account.Event) bool {
	switch event.(type) {
	case account.DayStarted, account.Peaked:
		return false
	}
	return true
}

func (b Books) refuseBehind() *account.Refusal {
	return account.Refuse(account.Settling, "The open orders are settled only up to %s (%s), so nothing was done. "+
		"Call again: each call settles further. If that time does not move on, tell the owner.",
		b.SettledThrough().Format(time.RFC3339), b.Behind)
}
