package account

import "attest/internal/money"

// rules1 is version 1 of the rules. It is frozen: stored fills are worked out
// again by it. Its arithmetic is here, and its conditions in rules1_audit.go.
//
// It also rests on what a stored order means: when it rests or triggers, its exits,
// the day that it falls in, and whether it is well formed. Those may learn new
// cases, but must answer the same for an entry of format 1.
type rules1 struct{}

func (rules1) fee(o Order, trade Trade) money.Amount { return bps(trade.Notional, o.Terms.FeeBps) }

// size is the quantity that a request comes to at a price, and whether that is
// the whole position, which no step or minimum may trap.
func (rules1) size(s State, r Request, price money.Amount, pair PairRules) (quantity money.Amount, whole bool) {
	held := s.Positions[r.Symbol].Quantity
	quantity = r.Quantity
	if !r.Notional.IsZero() {
		quantity = r.Notional.DivDown(price, QuantityDecimals)
	}
	closes := !s.IncreasesExposure(r) && !held.IsZero() && quantity.Equal(held)
	if r.All || closes {
		return held, true
	}
	return inSteps(quantity, pair.Lot), false
}

// slipped moves a price against the order, but never past its limit.
func (rules1) slipped(o Order, price money.Amount) money.Amount {
	slippage := bps(price, o.Terms.SlippageBps)
	if o.Side == Sell {
		slippage = slippage.Neg()
	}
	price = price.Add(slippage)
	if o.allows(price) {
		return price
	}
	return o.LimitPrice
}

// tradeAtOnce prices a quantity by the order's fill model. A walk of the book also
// returns the levels that it took, and trades less than asked if they run out.
func (v rules1) tradeAtOnce(o Order, quantity, touch money.Amount, levels []Level) (trade Trade, taken []Level) {
	if o.Terms.FillModel != WalkBook {
		return tradeAt(quantity, v.slipped(o, touch)), nil
	}
	for _, level := range levels {
		if trade.Quantity.Equal(quantity) || !o.allows(level.Price) {
			break
		}
		level.Quantity = money.Min(level.Quantity, quantity.Sub(trade.Quantity))
		trade.Quantity = trade.Quantity.Add(level.Quantity)
		trade.Notional = trade.Notional.Add(level.Quantity.Mul(level.Price))
		taken = append(taken, level)
	}
	if trade.Quantity.IsPositive() {
		trade.Price = trade.Notional.DivNearest(trade.Quantity, ratioDecimals)
	}
	return trade, taken
}

// expectedTrade is what a resting order would trade at its own price. Its cash is
// reserved for that.
func (v rules1) expectedTrade(o Order, quantity money.Amount) Trade {
	return tradeAt(quantity, v.slipped(o, o.SizingPrice()))
}

// tradeResting returns what a resting order trades at a quote or in a candle, if
// that reaches it. An order that reduces a position is cut to what is held.
func (v rules1) tradeResting(s *State, r *Resting, data MarketData) (trade Trade, reached bool) {
	var price money.Amount
	if data.Candle == nil {
		price, reached = v.priceAtQuote(r, data.Quote.Touch(r.Side))
	} else if v.counts(s, r, &data.Candle.Candle) {
		price, reached = v.priceInCandle(r, &data.Candle.Candle)
	}
	if !reached {
		return Trade{}, false
	}
	if held := s.Positions[r.Symbol].Quantity; !s.IncreasesExposure(r.Request) && (r.All || held.Below(r.Size)) {
		return tradeAt(held, price), true
	}
	return tradeAt(r.Size, price), true
}

// counts reports whether a candle had trades, and all of them came after the
// order and after any fill of the coin at a live price.
func (rules1) counts(s *State, r *Resting, candle *Candle) bool {
	traded := candle.NoVolume || candle.Volume.IsPositive()
	return traded && !candle.Time.Before(r.From) && !candle.Time.Before(s.Traded[r.Symbol].Live)
}

func (v rules1) priceAtQuote(r *Resting, touch money.Amount) (price money.Amount, reached bool) {
	if r.IsStop() {
		return v.slipped(r.Order, touch), r.triggersAt(touch)
	}
	return r.LimitPrice, r.allows(touch)
}

func (v rules1) priceInCandle(r *Resting, candle *Candle) (price money.Amount, reached bool) {
	best, worst := r.Side.extremes(candle)
	switch {
	case !r.IsStop():
		// A trade at exactly the limit may have gone to an order ahead in the queue.
		return r.LimitPrice, r.Side.worse(r.LimitPrice, best)
	case !r.triggersAt(worst):
		return money.Zero, false
	case r.triggersAt(candle.Open):
		return v.slipped(r.Order, candle.Open), true
	}
	return v.slipped(r.Order, r.StopPrice), true
}

func bps(amount, basisPoints money.Amount) money.Amount { return amount.Mul(basisPoints).Shift(-4) }

// inSteps rounds an amount down to a multiple of a step, if there is one.
func inSteps(amount, step money.Amount) money.Amount {
	if step.IsZero() {
		return amount
	}
	return amount.DivDown(step, 0).Mul(step)
}
