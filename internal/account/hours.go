package account

import (
	"time"

	"attest/internal/nyse"
)

// A Calendar is the stock market's hours by an account's clock.
type Calendar struct {
	// Shift is how far a blind replay's dates lie after the real ones. It is a secret, and is never stored.
	Shift time.Duration
}

// From returns the session that is under way at a time or, while the market is closed, the next.
func (c Calendar) From(t time.Time) nyse.Session { return c.shifted(nyse.From(t.Add(-c.Shift))) }

// Latest returns the session that is under way at a time or, while the market is closed, the last.
func (c Calendar) Latest(t time.Time) nyse.Session { return c.shifted(nyse.Latest(t.Add(-c.Shift))) }

// LastClose returns the end of the latest session that is over at a time.
func (c Calendar) LastClose(t time.Time) time.Time {
	return c.Latest(c.From(t).Opens.Add(-time.Millisecond)).Closes
}

// IsOpen reports whether a time lies in the regular hours.
func (c Calendar) IsOpen(t time.Time) bool { return c.From(t).Holds(t) }

// TradingFrom returns the first time in the regular hours that is not before t.
func (c Calendar) TradingFrom(t time.Time) time.Time { return latest(t, c.From(t).Opens) }

// OpenTime is for how long the market is open between two moments.
func (c Calendar) OpenTime(from, to time.Time) (open time.Duration) {
	for from = c.TradingFrom(from); from.Before(to); {
		closes := c.From(from).Closes
		open += min(closes.Sub(from), to.Sub(from))
		from = c.TradingFrom(closes)
	}
	return open
}

func (c Calendar) shifted(s nyse.Session) nyse.Session {
	return nyse.Session{Opens: s.Opens.Add(c.Shift), Closes: s.Closes.Add(c.Shift)}
}
