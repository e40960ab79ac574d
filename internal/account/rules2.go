package account

import "attest/internal/money"

// rules2 is version 2 of the rules. It prices as version 1 does, and adds sizes that are
// a share of the position or of the cash, the owner's optional limits, amended orders, and
// the path through a candle. Its arithmetic is here, and its conditions in rules2_audit.go.
type rules2 struct{ rules1 }

// size is the quantity that an order comes to at a price, and whether that is the whole
// position. The levels are those that it would take, if it walks the book.
func (v rules2) size(s State, o Order, price money.Amount, levels []Level, pair PairRules) (money.Amount, bool) {
	r, held := o.Request, s.Positions[o.Symbol].Quantity
	switch {
	case r.AllCash:
		r = r.Sized(v.affordable(o, s.FreeCash(), price, levels))
	case !r.Percent.IsZero():
		r = r.Sized(held.Mul(r.Percent).Shift(-2).RoundDown(QuantityDecimals))
	}
	// Views show a position to as many decimals as an order may have.
	if shown := held.RoundNearest(QuantityDecimals); !s.IncreasesExposure(r) && !shown.IsZero() {
		r.All = r.All || r.Quantity.Equal(shown)
	}
	return v.rules1.size(s, r, price, pair)
}

// affordable is the most that some cash buys, fee and slippage included. Past the end of
// the book it goes on at the last level's price, so that a thin book shows as too thin.
func (v rules2) affordable(o Order, cash, price money.Amount, levels []Level) money.Amount {
	withFee := func(price money.Amount) money.Amount { return price.Add(bps(price, o.Terms.FeeBps)) }
	var bought money.Amount
	unitCost := withFee(v.slipped(o, price))
	for _, level := range levels {
		if !o.allows(level.Price) {
			break
		}
		unitCost = withFee(level.Price)
		cost := level.Quantity.Mul(unitCost)
		if cost.Above(cash) {
			break
		}
		bought, cash = bought.Add(level.Quantity), cash.Sub(cost)
	}
	return bought.Add(cash.DivDown(unitCost, QuantityDecimals)).RoundDown(QuantityDecimals)
}

// tradeResting returns what a resting order trades at a quote or in a candle, if that
// reaches it. Of the candle in which it was placed or moved, it sees only the rest.
func (v rules2) tradeResting(s *State, r *Resting, data MarketData) (trade Trade, reached bool) {
	var price money.Amount
	if data.Candle == nil {
		price, reached = v.priceAtQuote(r, data.Quote.Touch(r.Side))
	} else if candle := &data.Candle.Candle; v.counts(s, r, candle) {
		price, reached = v.priceInCandle(r, r.PartOf(candle))
	}
	if !reached {
		return Trade{}, false
	}
	return v.tradeOf(s, r, price), true
}

// tradeOf is what a resting order trades at a price. One that only closes is cut to what is held.
func (rules2) tradeOf(s *State, r *Resting, price money.Amount) Trade {
	if held := s.Positions[r.Symbol].Quantity; r.OnlyCloses() && (r.All || held.Below(r.Size)) {
		return tradeAt(held, price)
	}
	return tradeAt(r.Size, price)
}

// counts reports whether a candle had trades, and began no earlier than the order as
// that now stands, nor than any fill of the coin at a live price.
func (rules2) counts(s *State, r *Resting, candle *Candle) bool {
	return !candle.Time.Before(r.From) && !candle.Time.Before(s.Traded[r.Symbol].Live) && candle.traded()
}
