package desk

import (
	"context"
	"errors"
	"slices"

	"attest/internal/account"
	"attest/internal/ledger"
)

// Priced are books with live prices for the coins that they follow.
type Priced struct {
	Books
	Prices account.Prices
}

// Settle brings the account up to the present: its resting orders and perpetuals meet the
// candles not yet seen, and then the live prices. If it has neither, it fetches nothing.
func (d Desk) Settle(ctx context.Context) (Books, error) {
	v := d.visit()
	err := v.settle(ctx, "")
	return v.books, err
}

// ProbeSettling makes each coin's next request, as far as one call's time allows, and stores nothing.
// The books are behind by just those coins whose candles could not be had.
func (d Desk) ProbeSettling(ctx context.Context) Books {
	v := &visit{Desk: d, books: d.ReadIfOpen(ctx)}
	s := newSettler(v, "")
	fetching, cancel := v.budget(ctx)
	defer cancel()
	clear(s.history.Aside) // What failed before may have been mended.
	for round := s.nextRound(); round != nil && fetching.Err() == nil && s.outage == nil; round = s.nextRound() {
		s.fetch(ctx, fetching, round)
		for _, r := range round {
			// One answer shows that a coin can go on. If its hours fail, its minutes may still come.
			s.finished[r.symbol] = r.wants == wantMinutes || !s.lacksHours[r.symbol]
		}
	}
	v.books.Behind = s.behind(false)
	return v.books
}

// SettleAndPrice is Settle for a call that values the account, and so always fetches
// its prices. Like every measurement of equity, it can trip the kill switch.
func (d Desk) SettleAndPrice(ctx context.Context) (Priced, error) {
	v := d.visit()
	prices, err := v.settleAndPrice(ctx)
	return Priced{v.books, prices}, err
}

// settle and catchUp take the urgent coin first, unless that is empty.
func (v *visit) settle(ctx context.Context, urgent account.Symbol) error {
	if err := v.view(ctx, nothing); err != nil || !v.books.State.NeedsSettling() {
		return err
	}
	_, err := v.catchUp(ctx, urgent)
	return err
}

func (v *visit) settleAndPrice(ctx context.Context) (account.Prices, error) {
	if err := v.view(ctx, nothing); err != nil {
		return account.Prices{}, err
	}
	return v.catchUp(ctx, "")
}

// catchUp takes the books through the candles, and then to the live prices. The visit must have read the account.
func (v *visit) catchUp(ctx context.Context, urgent account.Symbol) (prices account.Prices, err error) {
	if err := v.readOnIfUnwritable(v.settleHistory(ctx, urgent)); err != nil {
		return prices, err
	}
	if len(v.books.State.Followed()) > 0 || v.lacksMidnight(prices) {
		err = v.withPrices(ctx, v.Ledger.View, "", func(_ *ledger.Tx, live account.Prices) error {
			prices = live
			return nil
		})
	}
	if err != nil || v.Settings.Broken != nil {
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
		v.books.Behind = allBehind(v.books.Progress(), err)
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
