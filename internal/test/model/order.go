package model

import (
	"fmt"
	"math/big"
	"slices"
)

// A Size is one of the ways to say how much. A nil amount is absent.
type Size struct {
	Quantity, Notional *big.Rat
	// Percent and All are shares of the position, and AllCash is the free cash.
	Percent      *big.Rat
	All, AllCash bool
}

// canonical cuts a size to the decimals that count.
func (s Size) canonical() Size {
	if s.Quantity != nil {
		s.Quantity = roundDown(s.Quantity, 8)
	}
	if equal(s.Percent, whole(100)) {
		return Size{All: true}
	}
	return s
}

func (s Size) malformed(mayClose bool) bool {
	return anyNotPositive(s.Quantity, s.Notional, s.Percent) || s.Percent != nil && above(s.Percent, whole(100)) ||
		!mayClose && (s.All || s.Percent != nil) || s.Quantity != nil && above(s.Quantity, whole(1e18))
}

// An Order is what an agent asks for. A nil amount is absent.
type Order struct {
	Session, ClientID, Coin, Side string
	Size
	Limit, Stop, Leverage *big.Rat
	// TrailsBy is the percentage of a trailing stop. Only a sell of stocks can ask for one that is no exit.
	TrailsBy *big.Rat
	Exits
	GTC, Day, ReduceOnly, DryRun bool
}

// request is equal for orders that ask for the same thing.
func (o Order) request() string {
	onlyCloses := o.ReduceOnly || o.All || o.Percent != nil // For a share of the position, the flag says nothing new.
	parts := []any{o.Side, o.Coin, o.All, o.AllCash, o.GTC, o.Day, onlyCloses}
	for _, amount := range []*big.Rat{
		o.Quantity, o.Notional, o.Percent, o.Limit, o.Stop, o.Leverage, o.TrailsBy,
		o.StopLoss, o.StopLossPct, o.TrailPct, o.TakeProfit, o.TakeProfitPct,
	} {
		parts = append(parts, Text(amount))
	}
	return fmt.Sprintln(parts...)
}

func (a *Account) malformed(o Order) bool {
	return o.Size.malformed(a.mayClose(o.Side)) || o.Exits.malformed() || anyNotPositive(o.Limit, o.Stop) ||
		malformedLeverage(o.Leverage) || o.Stop != nil && o.Limit != nil ||
		a.onlyCloses(o) && o.exitCount() > 0 || o.TrailsBy != nil && !a.mayTrail(o)
}

func (a *Account) mayTrail(o Order) bool {
	return a.stocks && o.Side == Sell && o.Limit == nil && o.Stop == nil && !Exits{TrailPct: o.TrailsBy}.malformed()
}

func (a *Account) mayClose(side string) bool { return a.perps || side == Sell }

func anyNotPositive(amounts ...*big.Rat) bool {
	return slices.ContainsFunc(amounts, func(n *big.Rat) bool { return n != nil && n.Sign() <= 0 })
}

// pastLimit reports whether a price is worse than the order allows.
func (o Order) pastLimit(price *big.Rat) bool {
	return o.Limit != nil && (o.Side == Buy && above(price, o.Limit) || o.Side == Sell && above(o.Limit, price))
}

// triggers reports whether the order is a stop that a price has reached.
func (o Order) triggers(price *big.Rat) bool {
	return o.Stop != nil && (o.Side == Buy && !above(o.Stop, price) || o.Side == Sell && !above(price, o.Stop))
}
