package account_test

import (
	"slices"
	"testing"
	"time"

	"attest/internal/account"
)

// minute returns a page of one candle that opens now, at 100.
func (d *desk) minute(high, low string) account.Page {
	candle := account.Candle{Time: d.Now, Open: n("100"), High: n(high), Low: n(low), Close: n("100"), Volume: n("1")}
	return account.Page{Candles: []account.Candle{candle}, Through: d.Now.Add(time.Minute)}
}

// dip settles one minute in which SOL trades between a low and 120.
func (d *desk) dip(low string) {
	d.t.Helper()
	history := account.History{Pages: map[account.Symbol]account.Page{sol: d.minute("120", low)}}
	d.store(account.SettleHistory(d.State, d.Now, history, d.Terms).Events...)
	d.Now = d.Now.Add(time.Minute)
}

func TestAStopBuyMaySpendItsReservationAndTheFreeCash(t *testing.T) {
	for price, cash := range map[string]string{"110": "450", "180": "100", "180.01": "1000"} {
		d := newDesk(t)
		d.order("buy 2 limit=50 gtc", "open")
		d.order("buy 5 stop=110", "open")
		d.move(price)
		d.has(cash, 1)
	}
}

func TestExitsInTheCandleOfTheirBuy(t *testing.T) {
	d := newDesk(t)
	d.order("buy 1 limit=90 gtc loss=80 profit=110", "open")
	d.dip("90")
	d.has("1000", 1)
	d.dip("89")
	d.has("910", 2)
	d.dip("80")
	d.has("990", 0)

	d.price(sol, "99", "100")
	d.order("buy 1 limit=90 gtc loss=80 profit=110", "open")
	d.dip("70")
	d.has("980", 0)
}

func TestARestingSellTakesWhatIsLeftAndEndsWithThePosition(t *testing.T) {
	d := newDesk(t)
	d.price(eth, "10", "10")
	d.order("buy 1 ETH loss=5", "filled")
	d.order("buy 3", "filled")
	d.order("sell 3 stop=90", "open")
	d.order("sell 1 limit=200 gtc", "open")
	d.order("buy 1 limit=10 gtc", "open")
	d.order("sell 1", "filled")
	d.move("85")
	d.has("959", 2)
}

func TestSettlingGoesOnlyAsFarAsEveryCoinIsKnown(t *testing.T) {
	d := newDesk(t)
	d.price(eth, "10", "10")
	d.order("buy 1 ETH limit=5 gtc", "open")
	d.order("buy 1 limit=90 gtc", "open")
	if from := d.SettleFrom(d.Now.Add(-time.Hour)); !from.Equal(d.Now) {
		t.Errorf("settling starts at %s, before any order was placed", from)
	}
	pages := map[account.Symbol]account.Page{sol: d.minute("100", "80"), eth: {Through: d.Now}}
	history := account.History{Pages: pages}
	if got := account.SettleHistory(d.State, d.Now, history, d.Terms); got.Events != nil || !got.Through.Equal(d.Now) {
		t.Errorf("settling ran ahead of ETH: %+v", got)
	}
}

func TestAFillWaitsForTheOpensOfItsOwnMinute(t *testing.T) {
	d := newDesk(t)
	d.price(eth, "10", "10")
	d.order("buy 1 ETH", "filled")
	d.order("buy 1 limit=90 gtc", "open")
	history := account.History{
		Pages: map[account.Symbol]account.Page{sol: d.minute("100", "80")},
		Opens: account.PastPrices{
			Time: d.Now.Add(-time.Minute), Prices: account.Marks{eth: n("10")}, Asked: []account.Symbol{eth},
		},
	}
	got := account.SettleHistory(d.State, d.Now, history, d.Terms)
	if got.Events != nil || !slices.Equal(got.Opens, history.Opens.Asked) {
		t.Errorf("another minute's opens gave %+v", got)
	}
	history.Opens.Time = d.Now
	d.store(account.SettleHistory(d.State, d.Now, history, d.Terms).Events...)
	d.has("900", 0)
}

func TestABuyThatCannotBeMeasuredGoesOnWaiting(t *testing.T) {
	d := newDesk(t)
	d.price(eth, "10", "10")
	d.order("buy 1 ETH", "filled")
	d.order("buy 1 limit=90 gtc", "open")
	delete(d.Prices.Quotes, eth)
	d.move("80")
	d.has("990", 1)
}
