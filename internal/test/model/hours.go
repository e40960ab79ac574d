package model

import (
	"math/big"
	"slices"
	"time"
)

// isClosed reports whether the world is one of stocks, outside their hours.
func (w *World) isClosed() bool { return w.Settings.Stocks && !InHours(w.Now) }

// quotesMoveOrders reports whether waiting orders see the live quotes. They leave a session's first minute to its bar.
func (w *World) quotesMoveOrders() bool {
	return !w.Settings.Stocks || w.Now.Sub(SessionAfter(w.Now).Open) >= time.Minute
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
			a.bookActions(session.Open)
		case !session.Close.After(through):
			a.rungThrough = session.Close
			lapsed := a.cancelAll(func(o order) bool { return o.expires.Equal(session.Close) })
			a.meet("day order lapsed", len(lapsed) > 0)
			a.meet("day order lapsed on a half day", len(lapsed) > 0 && session.Close.Sub(session.Open) < 6*time.Hour)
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

// priceBasis is the label of a quote or a mark.
func (w *World) priceBasis() string {
	if w.isClosed() {
		return "last_close"
	}
	return "absent"
}
