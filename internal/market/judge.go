package market

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// quote reads a ticker that arrived at the given time, unless it is broken.
func (t Ticker) quote(origin account.Origin, arrived time.Time) (account.Quote, error) {
	if t.Err != nil {
		return account.Quote{}, t.Err
	}
	bid, err := parsePrice("bid", t.Bid)
	if err != nil {
		return account.Quote{}, err
	}
	ask, err := parsePrice("ask", t.Ask)
	if err != nil {
		return account.Quote{}, err
	}
	if t.Time.IsZero() {
		t.Time = arrived
	}
	quote := account.Quote{Bid: bid, Ask: ask, Time: inMillis(t.Time), Origin: origin}
	switch {
	case bid.Above(ask):
		return account.Quote{}, unusable("broken quote (bid %s is above ask %s)", bid, ask)
	case ask.Above(bid.Mul(money.New(11, -1))):
		return account.Quote{}, unusable("broken quote (ask %s is over 10%% above bid %s)", ask, bid)
	}
	return quote, nil
}

func inMillis(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

func parsePrice(side, text string) (money.Amount, error) {
	price, err := money.Parse(text)
	switch {
	case text == "" || err == nil && price.IsZero():
		return money.Zero, unusable("not trading (no %s)", side)
	case err != nil || !isPrice(price):
		return money.Zero, unusable("broken quote (%s %q is not a price)", side, Excerpt(text))
	}
	return price, nil
}

func isPrice(a money.Amount) bool { return a.IsPositive() && !a.Above(money.New(1, 18)) && isSize(a) }

func isSize(a money.Amount) bool { return !a.IsNegative() && a.RoundDown(money.MaxDecimals).Equal(a) }

func isRate(rate money.Amount) bool { return isSize(rate.Abs()) && rate.Abs().Below(money.Int(1)) }

// checkAge refuses a time that is further than maxAge from now, on either side.
func checkAge(stamp, now time.Time, maxAge time.Duration) error {
	switch age := now.Sub(stamp); {
	case age > maxAge:
		return unusable("stale quote (%s old, limit %s)", age.Round(time.Millisecond), maxAge)
	case age < -maxAge:
		ahead := age.Abs().Round(time.Millisecond)
		return unusable("the quote is dated %s in the future, so check this machine's clock", ahead)
	}
	return nil
}

// checkNamesake refuses a source whose ticker is known to mean something else.
func checkNamesake(source string, symbol account.Symbol) error {
	if other := namesake(source, symbol.Coin()); other != "" {
		return unusable("not asked (its %s is %s)", symbol.Coin(), other)
	}
	return nil
}

// checkSameCoin refuses another source's price if it is far from a held coin's last one.
// That catches the ticker collisions which namesake does not list.
func (p Pair) checkSameCoin(source, side string, price money.Amount) error {
	if p.Venue == "" || p.Venue == source || p.LastPrice.IsZero() || majorCoins.has(p.Symbol.Coin()) {
		return nil
	}
	if isHalfToTwice(price, p.LastPrice) {
		return nil
	}
	return otherCoin{unusable("its %s of %s is not between half and twice the last accepted price (%s), "+
		"so it may be another coin than the one traded on %s", side, price.Price(), p.LastPrice.Price(), p.Venue)}
}

// otherCoin marks the refusal of a price that could yet confirm a jump on the coin's own venue.
type otherCoin struct{ error }

func (o otherCoin) Unwrap() error { return o.error }

func isHalfToTwice(price, reference money.Amount) bool {
	two := money.Int(2)
	return !price.Mul(two).Below(reference) && !price.Above(reference.Mul(two))
}

func checkCandle(c account.Candle) error {
	switch {
	case !isPrice(c.Open) || !isPrice(c.High) || !isPrice(c.Low) || !isPrice(c.Close):
		return brokenCandle(c, "has a number that is not a price")
	case c.Low.Above(money.Min(c.Open, c.Close)) || c.High.Below(money.Max(c.Open, c.Close)):
		return brokenCandle(c, "opens or closes outside its low and high")
	case !isSize(c.Volume):
		return brokenCandle(c, "has a volume that is not a quantity")
	}
	return nil
}

func brokenCandle(c account.Candle, fault string) error {
	return unusable("broken candles (that of %s %s)", Stamp(c.Time), fault)
}
