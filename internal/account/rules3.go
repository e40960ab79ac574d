package account

import (
	"time"

	"attest/internal/money"
)

// rules3 is version 3 of the rules. It adds perpetuals, and leaves every spot fill as version 2 has it.
// Its arithmetic is here, in perps.go and in liquidation.go, and its conditions in rules3_audit.go.
type rules3 struct{ rules2 }

// size is the quantity that an order comes to at a price, and whether that is the whole position.
func (v rules3) size(s State, o Order, price money.Amount, levels []Level, pair PairRules) (money.Amount, bool) {
	if s.Market != Perps {
		return v.rules2.size(s, o, price, levels, pair)
	}
	held, quantity := s.Positions[o.Symbol], o.Quantity
	switch {
	case o.AllCash:
		quantity = v.affordable(held, o, s.FreeCash(), price, levels)
	case !o.Percent.IsZero():
		quantity = held.Quantity.Mul(o.Percent).Shift(-2).RoundDown(QuantityDecimals)
	case !o.Notional.IsZero():
		quantity = o.Notional.DivDown(price, QuantityDecimals)
	}
	isAllOfIt := quantity.Equal(held.Quantity) || o.OnlyCloses() && quantity.Above(held.Quantity)
	if o.All || held.isClosedBy(o.Side) && isAllOfIt {
		return held.Quantity, true
	}
	return inSteps(quantity, pair.Lot), false
}

// affordable is the most that some cash opens beside a position. Leverage stretches
// the cash over the notional, but not over the fee.
func (v rules3) affordable(held Position, o Order, cash, price money.Amount, levels []Level) money.Amount {
	leverage := o.leverageOn(held)
	o.Terms.FeeBps = o.Terms.FeeBps.Mul(leverage)
	return v.rules2.affordable(o, cash.Mul(leverage), price, levels)
}

// tradeResting returns what a resting order trades at a quote or in a candle, if that reaches it.
func (v rules3) tradeResting(s *State, r *Resting, data MarketData) (trade Trade, reached bool) {
	if data.Candle == nil || !v.guards(s, r, &data.Candle.Candle) {
		return v.rules2.tradeResting(s, r, data)
	}
	price, reached := v.priceInCandle(r, r.PartOf(&data.Candle.Candle))
	return v.tradeOf(s, r, price), reached
}

// counts reports whether a candle can fill an order.
func (v rules3) counts(s *State, r *Resting, candle *Candle) bool {
	return v.rules2.counts(s, r, candle) || v.guards(s, r, candle)
}

// guards reports whether an order is the stop of a position that a candle would liquidate. It then
// has its chance even if the candle began before it did: nothing shows that the fall came first.
func (rules3) guards(s *State, r *Resting, candle *Candle) bool {
	if s.Market != Perps || !r.IsStop() || !s.Positions[r.Symbol].isClosedBy(r.Side) || !candle.traded() {
		return false
	}
	hazard := s.hazardOf(r.Symbol)
	return hazard.strikesIn(candle)
}

// fillTime dates a fill of a moment. A perpetual's fill from a candle comes no earlier than
// a live one that was made during that candle.
func (s State) fillTime(symbol Symbol, data MarketData, moment time.Time) time.Time {
	if live := s.Traded[symbol].Live; s.Market == Perps && data.Candle != nil && live.After(moment) {
		return live
	}
	return moment
}
