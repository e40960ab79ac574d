package account

import (
	"time"

	"attest/internal/money"
)

// A Calm says when settling an account would find nothing: before Until, while each coin keeps
// within its Bounds. It lets a server leave the account alone. The zero Calm is over already.
//
// It may err towards a needless look. A look that came too late would only delay a fill's
// record, since the candles decide it.
type Calm struct {
	Until time.Time
	Coins map[Symbol]Bounds
}

// Bounds are the prices of one coin at which nothing happens to an account. Its sells
// bound the bid and its buys the ask. Its liquidation and the kill switch bound the mark.
type Bounds struct{ bid, ask, mark band }

// A band is the prices strictly between two. With a high of zero it has no top.
type band struct{ low, high money.Amount }

// hair widens a band so that it holds a price which has been reached, but must be passed to matter.
var hair = money.New(1, -18)

// CalmAt returns the calm of a live account that has just been settled at some prices.
func (s State) CalmAt(live Prices, terms Terms, now time.Time) Calm {
	marks := live.Marks()
	value, unmarked := s.Value(marks)
	if len(live.Missing) > 0 || unmarked != nil || live.Premature || SettleLive(s, live, terms, now) != nil {
		return Calm{}
	}
	calm := Calm{Until: s.nextAppointment(now), Coins: map[Symbol]Bounds{}}
	loss, gain := s.roomToMove(value.Equity, terms, now)
	exposure := money.Zero
	for symbol, held := range s.Positions {
		exposure = exposure.Add(held.Quantity.Mul(marks[symbol]))
	}
	for symbol, held := range s.Positions {
		// Every position may move by the same share of its price, so together they stay inside the room.
		move := func(room money.Amount) money.Amount { return marks[symbol].Mul(room).DivDown(exposure, 18) }
		var b Bounds
		if loss != nil {
			b.mark.narrow(held.Short, marks[symbol], move(*loss))
		}
		if gain != nil {
			b.mark.narrow(!held.Short, marks[symbol], move(*gain).Add(hair))
		}
		if stance := held.Stance(); !stance.IsZero() {
			b.mark.narrow(held.Short, stance.LiquidationPrice, money.Zero)
		}
		calm.Coins[symbol] = b
	}
	for i := range s.Open {
		b := calm.Coins[s.Open[i].Symbol]
		b.addOrder(&s.Open[i])
		calm.Coins[s.Open[i].Symbol] = b
	}
	return calm
}

// nextAppointment is the first time at which something may happen whatever the prices do.
func (s State) nextAppointment(now time.Time) time.Time {
	next := midnightBefore(now).AddDate(0, 0, 1)
	advanceTo := func(t time.Time) {
		if !t.IsZero() && t.Before(next) {
			next = t
		}
	}
	if s.Market != Stocks {
		return next
	}
	if opens := (Calendar{}).From(now).Opens; opens.After(now) {
		advanceTo(opens)
	}
	for i := range s.Open {
		advanceTo(s.Open[i].Expires)
		if s.Open[i].IsQueued() {
			advanceTo(s.Open[i].TradesAt)
		}
	}
	return next
}

// roomToMove returns the loss that would trip the kill switch, and the gain that would
// make a new peak. Each is nil if none would.
func (s State) roomToMove(equity money.Amount, terms Terms, now time.Time) (loss, gain *money.Amount) {
	if start := s.Today(now).StartEquity; start != nil && !s.IsTripped(now) {
		loss = new(equity.Sub(start.Sub(terms.MaxDailyLoss)))
	}
	if terms.MaxDrawdownPct.IsZero() || s.Drawdown != nil {
		return loss, nil
	}
	if toFloor := equity.Sub(DrawdownFloor(s.Peak, terms.MaxDrawdownPct)); loss == nil || toFloor.Below(*loss) {
		loss = &toFloor
	}
	return loss, new(s.Peak.Sub(equity))
}

func (b *Bounds) addOrder(r *Resting) {
	touch, buys := &b.bid, r.Side == Buy
	if buys {
		touch = &b.ask
	}
	if r.IsStop() {
		touch.narrow(buys, r.StopPrice, money.Zero)
	} else if !r.LimitPrice.IsZero() {
		touch.narrow(!buys, r.LimitPrice, money.Zero)
	}
	if r.Trails() {
		// The stop stands where this price put it, and a better one moves it.
		best := r.StopPrice.Shift(2).DivNearest(money.Int(100).Add(r.Side.against(r.TrailsByPct)), 18)
		touch.narrow(!buys, best, hair)
	}
}

// narrow brings the top down to a distance above a price, or else the bottom up to that far below it.
func (b *band) narrow(top bool, price, distance money.Amount) {
	if !top {
		b.low = money.Max(b.low, price.Sub(distance))
	} else if high := money.Max(hair, price.Add(distance)); b.high.IsZero() || high.Below(b.high) {
		b.high = high
	}
}

func (b band) holds(low, high money.Amount) bool {
	return low.Above(b.low) && (b.high.IsZero() || high.Below(b.high))
}

// HoldQuote reports whether a live quote is within the bounds.
func (b Bounds) HoldQuote(symbol Symbol, q Quote) bool {
	mark, fillsNothing := q.markFor(symbol), q.Basis != ""
	return (mark.IsZero() || b.mark.holds(mark, mark)) &&
		(fillsNothing || b.bid.holds(q.Bid, q.Bid) && b.ask.holds(q.Ask, q.Ask))
}

// HoldPage reports whether a page's candles from a time on are within the bounds, and bring no funding.
func (b Bounds) HoldPage(symbol Symbol, page Page, from time.Time) bool {
	for _, funding := range page.Funding {
		if funding.Time.After(from) && !funding.Time.After(page.Through) {
			return false
		}
	}
	for _, c := range page.Since(from) {
		low, high := c.Low, c.High
		if !b.bid.holds(low, high) || !b.ask.holds(low, high) {
			return false
		}
		if c.Mark != nil {
			low, high = c.Mark.Low, c.Mark.High
		}
		// A candle can liquidate, but only live marks move the kill switch.
		if symbol.Market() == Perps && !b.mark.holds(low, high) {
			return false
		}
	}
	return true
}
