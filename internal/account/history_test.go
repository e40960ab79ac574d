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

type pages = map[account.Symbol]account.Page

// settle stores what a history does to the books, and keeps the progress for the next time.
func (d *desk) settle(history account.History) account.Settlement {
	d.t.Helper()
	settlement := account.SettleHistory(d.State, d.ProgressFrom(d.progress, time.Time{}), history, d.Terms)
	d.store(settlement.Events...)
	d.progress = settlement.Progress
	return settlement
}

// dip settles one minute in which SOL trades between a low and 120.
func (d *desk) dip(low string) {
	d.t.Helper()
	d.settle(account.History{Pages: pages{sol: d.minute("120", low)}})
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

func TestAFillWaitsUntilEveryCoinIsKnownOrSetAside(t *testing.T) {
	for _, rest := range []account.History{
		{Aside: map[account.Symbol]account.Trouble{eth: {}}}, {Pages: pages{eth: {}}},
	} {
		d := newDesk(t)
		d.price(eth, "10", "10")
		d.order("buy 1 ETH limit=5 gtc", "open")
		d.order("buy 1 limit=90 gtc", "open")
		d.settle(account.History{Pages: pages{sol: d.minute("100", "80")}})
		d.has("1000", 2)

		// SOL's candle is not brought again.
		if rest.Pages != nil {
			rest.Pages[eth] = account.Page{Through: d.Now.Add(time.Minute)}
		}
		d.settle(rest)
		d.has("910", 1)
	}
}

func TestAFillInAReplayWaitsForTheSecondsOfOtherCoins(t *testing.T) {
	d := newDesk(t)
	d.Now = d.Now.Add(10 * time.Second)
	d.price(sol, "99", "100")
	d.price(eth, "10", "10")
	d.order("buy 1 ETH limit=5 gtc", "open")
	d.order("buy 1 limit=90 gtc", "open")
	d.Replay = &account.Replay{IntervalSeconds: 1}
	d.Now = d.Now.Add(20 * time.Second)
	d.settle(account.History{Pages: pages{sol: d.minute("100", "80")}})
	d.has("1000", 2)
	d.settle(account.History{Pages: pages{eth: {Through: d.Now.Add(time.Second)}}})
	d.has("910", 1)
}

func TestAFillWaitsForTheOpensOfItsOwnMinute(t *testing.T) {
	d := newDesk(t)
	d.price(eth, "10", "10")
	d.order("buy 1 ETH", "filled")
	d.order("buy 1 limit=90 gtc", "open")
	earlier := account.Page{From: d.Now.Add(-time.Minute), Through: d.Now}
	got := d.settle(account.History{Pages: pages{sol: d.minute("100", "80")}, Lookups: pages{eth: earlier}})
	if got.Events != nil || !slices.Equal(got.Needs.Opens, []account.Symbol{eth}) {
		t.Errorf("another minute's opens gave %+v", got)
	}
	d.settle(account.History{Lookups: pages{eth: d.minute("100", "100")}})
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
