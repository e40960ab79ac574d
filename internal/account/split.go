package account

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/money"
)

// A Ratio is how many new shares a split gives for how many old ones.
type Ratio struct {
	New money.Amount `json:"new"`
	Old money.Amount `json:"old"`
}

// IsZero reports whether there is no split.
func (r Ratio) IsZero() bool { return r.New.IsZero() && r.Old.IsZero() }

// Quantity is what some old shares become.
func (r Ratio) Quantity(old money.Amount) money.Amount {
	return old.Mul(r.New).DivDown(r.Old, QuantityDecimals)
}

// Price is what an old share's price becomes. One that is set stays above zero.
func (r Ratio) Price(old money.Amount) money.Amount {
	if old.IsZero() {
		return old
	}
	return money.Max(old.Mul(r.Old).DivDown(r.New, QuantityDecimals), money.New(1, -QuantityDecimals))
}

// awaitsSplit reports whether a position is yet to take a split of some time.
func (p Position) awaitsSplit(t time.Time) bool {
	return !p.heldBefore(t).IsZero() && t.After(p.LastSplit)
}

// afterSplit returns a position that awaitsSplit. Shares that were traded since are new ones already.
func (p Position) afterSplit(t time.Time, ratio Ratio) Position {
	old := p.heldBefore(t)
	withNewShares := func(held money.Amount) money.Amount {
		return money.Max(money.Zero, held.Sub(old).Add(ratio.Quantity(old)))
	}
	p.Quantity, p.LastSplit, p.Carried = withNewShares(p.Quantity), t, slices.Clone(p.Carried)
	// Those of before the split are never read again, so all can be changed alike.
	for i := range p.Carried {
		p.Carried[i].Quantity = withNewShares(p.Carried[i].Quantity)
	}
	if t.After(p.Since) {
		p.Price = ratio.Price(p.Price)
	}
	return p
}

// awaitsSplit reports whether an order's prices are from before a split.
func (r *Resting) awaitsSplit(symbol Symbol, t time.Time) bool {
	return r.Symbol == symbol && t.After(cmp.Or(r.PricedAt, r.Amended, r.Placed))
}

func (s *State) awaitsSplit(symbol Symbol, t time.Time) bool {
	isOld := func(r Resting) bool { return r.awaitsSplit(symbol, t) }
	return s.Positions[symbol].awaitsSplit(t) || slices.ContainsFunc(s.Open, isOld)
}

// Split is a stock's shares being divided or joined. It rescales the position and the open orders.
type Split struct {
	Symbol Symbol    `json:"symbol"`
	Time   time.Time `json:"time"`
	Ratio
	// Before and Quantity are what is held before and after it.
	Before   money.Amount `json:"before"`
	Quantity money.Amount `json:"quantity"`
	// Late is set if the source reported it only after the books had passed its time.
	Late bool `json:"late,omitempty"`
}

// Kind implements Event.
func (Split) Kind() string { return "split" }

func (s State) split(symbol Symbol, at time.Time, ratio Ratio) Split {
	held := s.Positions[symbol]
	split := Split{Symbol: symbol, Time: at, Ratio: ratio, Before: held.Quantity, Quantity: held.Quantity}
	if held.awaitsSplit(at) {
		split.Quantity = held.afterSplit(at, ratio).Quantity
	}
	return split
}

func (e Split) apply(s *State) error {
	if s.Market != Stocks || !e.New.IsPositive() || !e.Old.IsPositive() || !s.awaitsSplit(e.Symbol, e.Time) {
		return fmt.Errorf("it is no split that the books are yet to take, at %s", e.Time.Format(time.RFC3339))
	}
	worked := s.split(e.Symbol, e.Time, e.Ratio)
	if held := s.Positions[e.Symbol]; held.awaitsSplit(e.Time) {
		s.noteFlow(e.Symbol, e.Time, money.Zero, money.Zero)
		s.Positions[e.Symbol] = held.afterSplit(e.Time, e.Ratio)
		if worked.Quantity.IsZero() {
			delete(s.Positions, e.Symbol)
			s.Realized = s.Realized.Sub(held.Cost)
		}
		if e.Late {
			s.forgetRiskSince(e)
		}
	}
	for i := range s.Open {
		if r := &s.Open[i]; r.awaitsSplit(e.Symbol, e.Time) {
			r.rescale(e)
		}
	}
	return errors.Join(agree("before", e.Before, worked.Before), agree("quantity", e.Quantity, worked.Quantity))
}

// forgetRiskSince drops the measurements between a split and its late report, which valued the old shares
// at the new price. A loss that is real trips the switch again at the next measurement.
func (s *State) forgetRiskSince(e Split) {
	date := dateOf(e.Time)
	startedSince := s.Day.Date > date || s.Day.Date == date && s.Day.Basis != AtMidnight
	if startedSince {
		s.Day = Day{Date: s.Day.Date, Resumes: s.Day.Resumes, Restated: true}
	} else if s.Day.Date == date {
		s.Day.Trip = nil
	}
	if s.Drawdown != nil && !s.Drawdown.Time.Before(e.Time) {
		s.Drawdown = nil
	}
	// Only a reverse split made equity seem higher. A day's start counts as a peak too.
	if e.New.Below(e.Old) && (startedSince || !s.PeakedAt.Before(e.Time)) {
		s.Peak = money.Zero
	}
}

func (r *Resting) rescale(e Split) {
	r.PlacedAs, r.PricedAt, r.RestOfCandle = r.placedKey(), e.Time, nil
	r.Size, r.Quantity = e.Ratio.Quantity(r.Size), e.Ratio.Quantity(r.Quantity)
	for _, price := range []*money.Amount{&r.LimitPrice, &r.StopPrice, &r.StopLoss, &r.TakeProfit, &r.QueuedAt} {
		*price = e.Price(*price)
	}
}
