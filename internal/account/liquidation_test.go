package account_test

import (
	"testing"
	"time"

	"attest/internal/account"
)

// wait moves the clock, and quotes the perpetual anew.
func (d *desk) wait(duration time.Duration, price string) {
	d.Now = d.Now.Add(duration)
	d.mark(price, price)
}

func marked(trades, marks account.Candle) account.Candle {
	trades.Mark = &account.MarkCandle{Open: marks.Open, High: marks.High, Low: marks.Low, Close: marks.Close}
	return trades
}

func TestAPositionsPricesAreRoundedToTheNearest(t *testing.T) {
	d := newDesk(t)
	held := account.Position{Quantity: n("3"), Cost: n("302"), Margin: n("102")}
	d.equal("the entry price", held.AverageCost(), "100.666666666666666667")
	d.equal("the liquidation price", held.LiquidationPrice(), "66.666666666666666667")
	held.Margin = n("303")
	d.equal("that of a long which nothing liquidates", held.LiquidationPrice(), "0")
	if !held.Stance().IsZero() {
		t.Errorf("a position without leverage has the stance %v", held.Stance())
	}
}

func TestReachingTheLiquidationPriceIsEnough(t *testing.T) {
	for _, c := range []struct {
		side              account.Direction
		stop, slippageBps string
		liquidatesAt      string
		want              bool
	}{
		{account.Long, "99", "0", "99", true}, {account.Long, "99.01", "0", "99", false},
		{account.Short, "101", "0", "101", true}, {account.Short, "100.99", "0", "101", false},
		{account.Long, "100", "100", "99", true}, {account.Long, "100", "99", "99", false},
		{account.Short, "100", "100", "101", true}, {account.Short, "100", "99", "101", false},
		{"", "0", "0", "0", false},
	} {
		stance := account.Stance{Side: c.side, LiquidationPrice: n(c.liquidatesAt)}
		if got := stance.IsLiquidatedBefore(n(c.stop), n(c.slippageBps)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// A long of 10 at a leverage of 10 has a margin of 100, and is liquidated at 90.91.
func TestLiquidationOnThePathThroughACandle(t *testing.T) {
	for _, c := range []struct {
		name, orders string
		candle       account.Candle
		cash, holds  string
	}{
		{"the mark's open comes before a target", "buy 10 x=10 profit=105",
			marked(ohlc("100", "110", "99", "99"), ohlc("90", "110", "90", "99")), "900", "0"},
		{"the mark's close comes after a stop", "buy 10 x=10 loss=95", ohlc("100", "100", "80", "80"), "950", "0"},
		{"the close takes what the candle opened", "buy 1 x=20 stop=108",
			ohlc("100", "110", "100", "103"), "994.6", "0"},
		{"a buy that is met past the price comes too late to add", "buy 10 x=10; buy 10 limit=92 gtc",
			ohlc("90", "91", "90", "91"), "808", "10"},
		{"a stop that is met past the price saves nothing", "buy 10 x=10 loss=95",
			marked(ohlc("90.5", "90.5", "80", "85"), ohlc("92", "92", "80", "85")), "900", "0"},
	} {
		d := newPerpsDesk(t)
		d.orders(c.orders)
		d.play(c.candle, "")
		d.equal(c.name+": the cash", d.Cash, c.cash)
		d.equal(c.name+": the position", d.Positions[solPerp].Quantity, c.holds)
	}
}

func TestACandleThatBeganBeforeAnOrder(t *testing.T) {
	crash := ohlc("100", "110", "80", "80")
	for _, c := range []struct {
		name, order, price string
		candle             account.Candle
		cash, holds        string
	}{
		{"fills no target", "sell all limit=105 gtc", "100", crash, "900", "0"},
		{"fills no stop that adds", "buy 1 stop=105", "100", crash, "900", "0"},
		{"fills no stop without trades", "sell all stop=95", "100",
			marked(ohlc("94", "94", "94", "94"), crash), "900", "0"},
		{"spares a flip", "sell 11", "100", ohlc("100", "120", "100", "100"), "990", "1"},
		// Adding at 95 takes the liquidation price to 88.64.
		{"has to reach the furthest price", "buy 10", "95", ohlc("100", "100", "90", "95"), "805", "20"},
		{"liquidates at the furthest price", "buy 10", "95", ohlc("100", "100", "88", "95"), "805", "0"},
	} {
		d := newPerpsDesk(t)
		d.orders("buy 10 x=10")
		d.wait(30*time.Second, c.price)
		d.orders(c.order)
		d.playAsItIs(c.candle, "")
		d.equal(c.name+": the cash", d.Cash, c.cash)
		d.equal(c.name+": the position", d.Positions[solPerp].Quantity, c.holds)
	}
}

func TestACandleThatBeginsAsAPositionGrowsMeetsItsNewPrice(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("buy 10 x=10")
	d.wait(time.Minute, "120")
	d.orders("buy 10") // It is now liquidated at 100.
	d.play(ohlc("120", "120", "100", "120"), "")
	d.isFlat("780")
}

func TestTheCandleInWhichAPositionOpensCountsOnlyInAReplay(t *testing.T) {
	live := newPerpsDesk(t)
	live.wait(30*time.Second, "100")
	live.orders("buy 10 x=10")
	live.play(ohlc("100", "100", "80", "100"), "")
	live.holds(account.Long, "10", "100")

	d := newReplayDesk(t, account.Perps)
	crash := ohlc("100", "100", "80", "100")
	crash.Time = d.Now
	d.wait(30*time.Minute, "100")
	withTiers()(d)
	d.orders("buy 10 x=10")
	page := account.Page{Candles: []account.Candle{crash}, Through: crash.Time.Add(time.Hour)}
	fill := d.settle(account.History{Pages: pages{solPerp: page}}).Events[0].(account.Filled)
	d.equal("the price at a rate of 0.5%", fill.Price.RoundNearest(4), "90.4523")
	if !fill.Time.Equal(d.Now) {
		t.Errorf("it is liquidated at %s, and was opened at %s", fill.Time, d.Now)
	}
}

func TestAFillIsDatedByItsOwnQuoteOrCandle(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("buy 3; sell 1 stop=95; sell 1 stop=90")
	d.wait(-time.Hour, "95")
	if fill := account.SettleLive(d.State, d.Prices, d.Terms, d.Now)[0].(account.Filled); !fill.Time.Equal(d.Now) {
		t.Errorf("a live fill by a clock that was turned back is dated %s", fill.Time)
	}
	d.wait(2*time.Hour, "100")
	fill := d.play(ohlc("100", "100", "95", "100"), "")[0].(account.Filled)
	if !fill.Time.Equal(fill.Candle.Time) {
		t.Errorf("a fill from the candle of %s is dated %s", fill.Candle.Time, fill.Time)
	}
}

func TestAnAuditRefusesAFillFromACandleBeforeItsOrder(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("buy 1 limit=95 gtc")
	before := d.Clone()
	fill := d.play(ohlc("100", "100", "94", "100"), "")[0].(account.Filled)
	fill.Time = fill.Time.Add(-time.Minute)
	fill.Candle.Time = fill.Time
	if before.Audit(fill) == nil {
		t.Error("it passes")
	}
}

func TestOnlyItsOwnVenuesMarkLiquidatesAPosition(t *testing.T) {
	for _, c := range []struct{ source, mark, holds string }{
		{"okx", "90", "0"}, {"okx", "0", "10"}, {"hyperliquid", "90", "10"},
	} {
		d := newPerpsDesk(t)
		d.orders("buy 10 x=10")
		d.requote(func(q *account.Quote) { q.Source, q.Mark = c.source, n(c.mark) })
		d.look()
		d.equal("after a mark of "+c.mark+" at "+c.source+", the position", d.Positions[solPerp].Quantity, c.holds)
	}
}

func TestALiquidationCountsTowardsItsDaysLoss(t *testing.T) {
	d := newPerpsDesk(t)
	d.Terms.DayStart, d.Terms.MaxDailyLoss = account.AtFirstOrder, n("100")
	d.orders("buy 10 x=10")
	d.wait(24*time.Hour, "100")
	d.play(ohlc("100", "100", "80", "100"), "")
	d.order("buy 1", "kill_switch")
}
