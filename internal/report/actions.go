package report

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// actionsLeadIn is how far before a period its splits and dividends matter. A price may be from that long
// ago, and the books may be that late with one.
const actionsLeadIn = 2 * week

// An ActionReader returns a stock's splits and dividends after a time and up to now, oldest first.
type ActionReader func(ctx context.Context, symbol account.Symbol, from time.Time) ([]account.CorporateAction, error)

// actions are a stock's splits and dividends, oldest first. A coin has none.
type actions []action

type action struct {
	account.CorporateAction
	leaves lineage
}

// A lineage is what one share from before all the actions has become, and has been paid.
type lineage struct{ shares, paid money.Amount }

func newActions(found []account.CorporateAction) (all actions) {
	l := all.lineageAt(time.Time{})
	for _, a := range found {
		if !a.Split.IsZero() {
			l.shares = l.shares.Mul(a.Split.New).DivNearest(a.Split.Old, ratioDecimals)
		}
		l.paid = l.paid.Add(l.shares.Mul(a.Dividend))
		all = append(all, action{a, l})
	}
	return all
}

// until returns those up to and including a time.
func (all actions) until(t time.Time) actions {
	return all[:sort.Search(len(all), func(i int) bool { return all[i].Time.After(t) })]
}

func (all actions) lineageAt(t time.Time) lineage {
	if past := all.until(t); len(past) > 0 {
		return past[len(past)-1].leaves
	}
	return lineage{shares: money.Int(1)}
}

func (all actions) equal(others actions) bool {
	return slices.EqualFunc(all, others, func(a, b action) bool {
		return a.Time.Equal(b.Time) && a.leaves.shares.Equal(b.leaves.shares) && a.leaves.paid.Equal(b.leaves.paid)
	})
}

// A lookup is a stock's actions, or why they are not known.
type lookup struct {
	actions
	err error
}

// actionsOf reads a stock's actions once for the whole report.
func (h *history) actionsOf(ctx context.Context, symbol account.Symbol) (actions, error) {
	if !h.keepsHours {
		return nil, nil
	}
	found, asked := h.lookups[symbol]
	if !asked {
		list, err := h.readActions(ctx, symbol, h.start.Add(-actionsLeadIn))
		if found.actions = newActions(list); err != nil {
			found.err = fmt.Errorf("the splits and dividends of %s are unknown (%w)", symbol, err)
		}
		h.lookups[symbol] = found
	}
	h.provisional = h.provisional || found.err != nil
	return found.actions, found.err
}

// A price is as it was traded. A stock's cannot be set against another, or against the books, without its actions.
type price struct {
	money.Amount
	// asOf parts the actions that are in a stock's price from those that are yet to come.
	asOf    time.Time
	actions actions
}

// priced gives an amount of some time its stock's actions.
func (h *history) priced(
	ctx context.Context, symbol account.Symbol, amount money.Amount, asOf time.Time,
) (price, error) {
	if !h.keepsHours {
		return price{Amount: amount}, nil
	}
	all, err := h.actionsOf(ctx, symbol)
	return price{amount, asOf, all}, err
}

// heldSince is in proportion to the worth of a holding that was bought at an earlier time. It
// keeps its dividends as cash, as an account does.
func (p price) heldSince(bought time.Time) money.Amount {
	if len(p.actions) == 0 {
		return p.Amount
	}
	now := p.actions.lineageAt(p.asOf)
	return p.Mul(now.shares).Add(now.paid).Sub(p.actions.lineageAt(bought).paid)
}

// markOf is the price of a share as a position has it. That differs if the books have
// taken an action that the price is from before, or are late with one.
func (p price) markOf(held account.Position) money.Amount {
	if p.asOf.IsZero() {
		return p.Amount
	}
	if held.Since.After(p.asOf) {
		// The price is from before the last fill, and perhaps from before a night's gap.
		p.Amount, p.asOf = held.Price, countedAt(held)
	}
	mark, past := p.Amount, p.actions.until(p.asOf)
	for _, a := range slices.Backward(past) {
		split, dividend := held.Awaits(a.CorporateAction)
		if dividend {
			mark = mark.Add(a.Dividend)
		}
		if split && !a.Split.IsZero() {
			mark = mark.Mul(a.Split.New).DivNearest(a.Split.Old, ratioDecimals)
		}
	}
	for _, a := range p.actions[len(past):] {
		split, dividend := held.Awaits(a.CorporateAction)
		if !split && !a.Split.IsZero() {
			mark = a.Split.Price(mark)
		}
		if !dividend {
			mark = account.CorporateAction{Dividend: a.Dividend}.Price(mark)
		}
	}
	return mark
}

// countedAt is the time whose shares a position's quantity is in.
func countedAt(held account.Position) time.Time {
	if held.LastSplit.After(held.Since) {
		return held.LastSplit
	}
	return held.Since
}
