package account

import (
	"slices"
	"time"

	"attest/internal/money"
)

// A CorporateAction is what a stock does at the open of an ex-date: a split, a dividend, or both.
type CorporateAction struct {
	Time  time.Time `json:"time"`
	Split Ratio     `json:"split,omitzero"`
	// Dividend is paid for each share, as that is after the split.
	Dividend money.Amount `json:"dividend,omitzero"`
}

// Carried is what a stock's position held after a day on which it was traded, from that day's last trade.
// It is kept for a split or a dividend which the source reports only after further trades.
type Carried struct {
	From     time.Time    `json:"from"`
	Quantity money.Amount `json:"quantity"`
}

// maxCarried covers the 14 days by which an action may be reported late.
const maxCarried = 14

// carriedTo returns what a position remembers once it has been traded at some time.
func (p Position) carriedTo(t time.Time) []Carried {
	if dateOf(t) <= dateOf(p.Since) || p.Quantity.IsZero() {
		return p.Carried
	}
	all := append(slices.Clone(p.Carried), Carried{p.Since, p.Quantity})
	return all[max(0, len(all)-maxCarried):]
}

// heldBefore returns the shares that were held before a session's open, or zero if that is no longer known.
func (p Position) heldBefore(open time.Time) money.Amount {
	if open.After(p.Since) {
		return p.Quantity
	}
	for _, carried := range slices.Backward(p.Carried) {
		if open.After(carried.From) {
			return carried.Quantity
		}
	}
	return money.Zero
}

// Awaits reports whether all of a position is yet to take an action's split, and its dividend.
func (p Position) Awaits(a CorporateAction) (split, dividend bool) {
	isUntraded := a.Time.After(p.Since)
	return isUntraded && p.awaitsSplit(a.Time), isUntraded && p.awaitsDividend(a.Time)
}

// isChangedBy reports whether an action has anything left to do to the books.
func (s *State) isChangedBy(symbol Symbol, action CorporateAction) bool {
	return !action.Split.IsZero() && s.awaitsSplit(symbol, action.Time) ||
		action.Dividend.IsPositive() && s.Positions[symbol].awaitsDividend(action.Time)
}

// Awaits reports whether the books are yet to take one of a stock's actions.
func (s *State) Awaits(symbol Symbol, actions []CorporateAction) bool {
	return slices.ContainsFunc(actions, func(action CorporateAction) bool { return s.isChangedBy(symbol, action) })
}

// Price is what a price from before the action comes to after it. It stays above zero.
func (a CorporateAction) Price(old money.Amount) money.Amount {
	if !a.Split.IsZero() {
		old = a.Split.Price(old)
	}
	if old.Above(a.Dividend) {
		return old.Sub(a.Dividend)
	}
	return old
}

func (d *draft) takeAction(symbol Symbol, action CorporateAction, isLate bool) {
	at, ratio := action.Time, action.Split
	if !ratio.IsZero() && d.awaitsSplit(symbol, at) {
		split := d.split(symbol, at, ratio)
		split.Late = isLate
		isEmptied := !split.Before.IsZero() && split.Quantity.IsZero()
		d.record(d.cancel(at, "a split left it nothing to trade", func(r Resting) bool {
			isDust := !r.All && ratio.Quantity(r.Size).IsZero()
			return r.awaitsSplit(symbol, at) && isDust || r.Symbol == symbol && isEmptied && r.OnlyCloses()
		})...)
		if d.awaitsSplit(symbol, at) {
			d.record(split)
		}
	}
	if held := d.Positions[symbol]; action.Dividend.IsPositive() && held.awaitsDividend(at) {
		amount := held.heldBefore(at).Mul(action.Dividend)
		d.record(Dividend{symbol, at, action.Dividend, held.heldBefore(at), amount, d.Cash.Add(amount)})
	}
}
