package account

import "attest/internal/money"

// A Side is the direction of an order.
type Side string

// The two sides.
const (
	Buy  Side = "buy"
	Sell Side = "sell"
)

// Opposite returns the other side.
func (side Side) Opposite() Side {
	if side == Buy {
		return Sell
	}
	return Buy
}

// worse reports whether trading at a is worse than trading at b.
func (side Side) worse(a, b money.Amount) bool {
	if side == Buy {
		return a.Above(b)
	}
	return a.Below(b)
}

// against signs a percentage so that it moves a price to where trading on this side is worse.
func (side Side) against(percent money.Amount) money.Amount {
	if side == Sell {
		return percent.Neg()
	}
	return percent
}

// extremes returns the best and the worst price that a candle offers this side.
func (side Side) extremes(candle *Candle) (best, worst money.Amount) {
	if side == Sell {
		return candle.High, candle.Low
	}
	return candle.Low, candle.High
}

// Touch is the price that an order meets: the ask for a buy, the bid for a sell.
func (q Quote) Touch(side Side) money.Amount {
	if side == Buy {
		return q.Ask
	}
	return q.Bid
}

// levelsFor returns the levels that an order meets.
func (b Book) levelsFor(side Side) []Level {
	if side == Buy {
		return b.Asks
	}
	return b.Bids
}

// allows reports whether the request's limit, if it has one, permits a price.
func (r Request) allows(price money.Amount) bool {
	return r.LimitPrice.IsZero() || !r.Side.worse(price, r.LimitPrice)
}

// triggersAt reports whether a price has reached the request's stop.
func (r Request) triggersAt(price money.Amount) bool { return !r.Side.worse(r.StopPrice, price) }

// restsAt reports whether the request has to wait while the market is at a price.
func (r Request) restsAt(touch money.Amount) bool { return r.IsStop() || !r.allows(touch) }
