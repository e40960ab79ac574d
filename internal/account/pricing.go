package account

import "attest/internal/money"

// Touch is the price that an order meets: the ask for a buy, the bid for a sell.
func (q Quote) Touch(side Side) money.Amount {
	if side == Buy {
		return q.Ask
	}
	return q.Bid
}

// against returns the levels that an order meets.
func (b Book) against(side Side) []Level {
	if side == Buy {
		return b.Asks
	}
	return b.Bids
}

// worse reports whether trading at a is worse than trading at b.
func (side Side) worse(a, b money.Amount) bool {
	if side == Buy {
		return a.Above(b)
	}
	return a.Below(b)
}

// allows reports whether the request's limit, if it has one, permits a price.
func (r Request) allows(price money.Amount) bool {
	return r.LimitPrice.IsZero() || !r.Side.worse(price, r.LimitPrice)
}

// triggersAt reports whether a price has reached the request's stop.
func (r Request) triggersAt(price money.Amount) bool { return !r.Side.worse(r.StopPrice, price) }

// slipped moves a price against the order, but never past its limit.
func (o Order) slipped(price money.Amount) money.Amount {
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

// size is the quantity that a request comes to at a price, and whether that is
// the whole position, which no step or minimum may trap.
func (s State) size(r Request, price money.Amount, rules PairRules) (quantity money.Amount, whole bool) {
	held := s.Positions[r.Symbol].Quantity
	quantity = r.Quantity
	if !r.Notional.IsZero() {
		quantity = r.Notional.DivDown(price, QuantityDecimals)
	}
	if r.All || r.Side == Sell && !held.IsZero() && quantity.Equal(held) {
		return held, true
	}
	return inSteps(quantity, rules.Lot), false
}

// inSteps rounds an amount down to a multiple of a step, if there is one.
func inSteps(amount, step money.Amount) money.Amount {
	if step.IsZero() {
		return amount
	}
	return amount.DivDown(step, 0).Mul(step)
}

// walk takes a quantity from the best levels, as far as the limit allows. The
// trade is smaller than asked if the levels run out.
func (r Request) walk(quantity money.Amount, levels []Level) (trade Trade, taken []Level) {
	for _, level := range levels {
		if trade.Quantity.Equal(quantity) || !r.allows(level.Price) {
			break
		}
		level.Quantity = money.Min(level.Quantity, quantity.Sub(trade.Quantity))
		trade.Quantity, trade.Notional = trade.Quantity.Add(level.Quantity), trade.Notional.Add(level.Quantity.Mul(level.Price))
		taken = append(taken, level)
	}
	if trade.Quantity.IsPositive() {
		trade.Price = trade.Notional.DivNearest(trade.Quantity, ratioDecimals)
	}
	return trade, taken
}

// priceFrom returns the price that a resting order gets from a quote or a
// candle, if that reaches it.
func (r Resting) priceFrom(basis Basis) (price money.Amount, reached bool) {
	if basis.Candle == nil {
		touch := basis.Quote.Touch(r.Side)
		if r.IsStop() {
			return r.slipped(touch), r.triggersAt(touch)
		}
		return r.LimitPrice, r.allows(touch)
	}

	candle := basis.Candle
	best, worst := candle.Low, candle.High
	if r.Side == Sell {
		best, worst = worst, best
	}
	switch {
	case !r.IsStop():
		// A trade at exactly the limit may have gone to an order ahead in the queue.
		return r.LimitPrice, r.Side.worse(r.LimitPrice, best)
	case !r.triggersAt(worst):
		return money.Zero, false
	case r.triggersAt(candle.Open):
		return r.slipped(candle.Open), true
	}
	return r.slipped(r.StopPrice), true
}
