package model

import (
	"math/big"
	"slices"
	"time"
)

// Alpaca is the one venue of stocks.
const Alpaca = "alpaca"

// isClosed reports whether the world is one of stocks, outside their hours.
func (w *World) isClosed() bool { return w.Settings.Stocks && !InHours(w.Now) }

// ignoresQuotes reports whether a stock's waiting orders are out of the live quotes' reach. If the account held or
// waited on it at the open, they leave the session's first minute to its bar, unless an order is to come after them.
func (a *Account) ignoresQuotes(now moment, stock string) bool {
	if !a.stocks {
		return false
	}
	opens := SessionAfter(a.world.Now).Open
	leftToBar := a.world.Now.Sub(opens) < time.Minute && a.waitsOn(stock) && !a.settleFrom(stock).After(opens)
	return a.world.isClosed() || a.world.hasOnlyATrade(stock) || leftToBar && stock != now.ordered
}

// counts reports whether a minute's candles are any part of the market.
func (w *World) counts(minute time.Time) bool { return !w.Settings.Stocks || InHours(minute) }

// barBefore is a stock's last bar of the regular hours that opened before a time. Its prices are nil if there is none.
func (w *World) barBefore(stock string, t time.Time) Candle {
	next, _ := FindCandle(w.Candles[stock], t)
	for _, c := range slices.Backward(w.Candles[stock][:next]) {
		if InHours(c.Time) {
			return c
		}
	}
	return Candle{}
}

// lastClose is a stock's price at a time when the market is closed, or nil.
func (w *World) lastClose(stock string, at time.Time) *big.Rat {
	bar := w.barBefore(stock, at)
	if bar.Close == nil {
		return nil
	}
	return w.adjusted(stock, bar.Close, bar.Time, at)
}

// lastTrade is at a stock's bid, and as old as that. The last close stands in for one from before the session.
func (w *World) lastTrade(stock string) *big.Rat {
	if opens := SessionAfter(w.Now).Open; w.Now.Add(-w.Venues[Alpaca].Lag).Before(opens) {
		return w.lastClose(stock, opens)
	}
	return w.Quotes[stock].Bid
}

// opensSession reports whether a candle is a stock's first of its session.
func (w *World) opensSession(stock string, c Candle) bool {
	return w.Settings.Stocks && w.barBefore(stock, c.Time).Time.Before(SessionAfter(c.Time).Open)
}

// ringBells books each open's splits and dividends, and lapses each close's day orders, up to a time.
func (a *Account) ringBells(through time.Time) {
	for a.stocks && a.rungThrough.Before(through) {
		switch session := SessionAfter(a.rungThrough); {
		case session.Open.After(a.rungThrough) && !session.Open.After(through):
			a.rungThrough = session.Open
			a.bookActions(func(act Action) bool { return act.Time.Equal(session.Open) })
		case !session.Close.After(through):
			a.rungThrough = session.Close
			lapsed := a.cancelAll(func(o order) bool { return o.expires.Equal(session.Close) })
			a.meet("day order lapsed", len(lapsed) > 0)
			a.meet("day order lapsed on a half day", len(lapsed) > 0 && session.IsHalfDay())
		default:
			a.rungThrough = through
		}
	}
}

// DescribeHours is what every result of a stocks account says of the market.
func (w *World) DescribeHours() Fields {
	session := SessionAfter(w.Now)
	if w.isClosed() {
		return Fields{"market_open": "false", "next_open": timestamp(session.Open)}
	}
	return Fields{"market_open": "true", "next_close": timestamp(session.Close)}
}

// hasOnlyATrade reports whether the market is open, and a stock's bid and ask are too old or too far apart to fill at.
func (w *World) hasOnlyATrade(stock string) bool {
	q := w.Quotes[stock]
	return w.Settings.Stocks && !w.isClosed() &&
		(w.Venues[Alpaca].Lag >= min(time.Minute, w.Settings.MaxQuoteAge) || !above(higherBy(q.Bid, whole(1)), q.Ask))
}

// priceBasis is the label of a quote or a mark.
func (w *World) priceBasis(stock string) string {
	switch {
	case w.hasOnlyATrade(stock):
		return "last_trade"
	case w.isClosed():
		return "last_close"
	}
	return "absent"
}
