package account_test

import (
	"testing"
	"time"

	"attest/internal/account"
)

func (d *desk) isTripped(want bool) {
	d.t.Helper()
	if d.IsTripped(d.Now) != want {
		d.t.Fatalf("the switch is on: %v", !want)
	}
}

func (d *desk) lifts(want time.Time) {
	d.t.Helper()
	if got := d.TripLifts(d.Now); !got.Equal(want) {
		d.t.Errorf("the switch lifts at %s, not %s", got, want)
	}
}

func TestADaysLossTripsOnceAndLastsUntilMidnightOrAResume(t *testing.T) {
	d := newDesk(t)
	d.Terms.MaxDailyLoss = n("50")
	d.look()
	d.orders("buy 5")
	d.lifts(time.Time{})
	d.move("88")
	d.says(d.order("buy 1", "kill_switch"), "reached 60.00 USDT on 2026-03-02, against a limit of 50.00 USDT. "+
		"Buys are refused until the next UTC day")
	if events := account.SettleLive(d.State, d.Prices, d.Terms, d.Now); events != nil {
		t.Errorf("a second look records %v", events)
	}

	noon := d.Now
	d.lifts(noon.Add(12 * time.Hour))
	d.Now = noon.Add(-3 * day)
	d.lifts(noon.Add(12 * time.Hour))

	d.Now = noon
	d.rejects(account.Resumed{Date: "2026-03-01"}, "that is off")
	d.store(account.Resume(d.State, d.Now)...)
	d.order("buy 1", "filled")
	d.equal("the new start", *d.Day.StartEquity, "940")
	d.equal("the peak", d.Peak, "1000")
}

func TestADrawdownTripsAtExactlyItsLimitAndLastsUntilAResume(t *testing.T) {
	d := newDesk(t)
	d.Terms.MaxDrawdownPct = n("10")
	d.orders("buy 5; buy 1 limit=10 gtc")
	d.move("140")
	d.equal("the peak", d.Peak, "1200")
	d.move("116.01")
	d.isTripped(false)
	d.move("116")
	d.has("500", 0)

	d.Now = d.Now.Add(day)
	d.move("110")
	d.lifts(time.Time{})
	d.says(d.order("buy 1", "kill_switch"), "fell 10.00% from its peak of 1,200.00 USDT on 2026-03-02, "+
		"against a drawdown limit of 10%. Buys are refused until the owner lifts it.")

	d.store(account.Resume(d.State, d.Now)...)
	d.order("buy 1", "filled")
	d.equal("the new peak", d.Peak, "1050")
}

func TestAnAccountThatHasLostEverythingCanBeResumed(t *testing.T) {
	d := newPerpsDesk(t)
	d.Terms.MaxDrawdownPct = n("10")
	d.orders("buy 50 x=5")
	d.moveMark("50", "50")
	d.store(account.Resume(d.State, d.Now)...)
	d.look()
	d.isTripped(false)
}

func TestATrippedSwitchRefusesToAmendACloseIntoAFlip(t *testing.T) {
	d := newPerpsDesk(t)
	d.Terms.MaxDailyLoss = n("10")
	d.orders("buy 2; sell 2 limit=120 gtc")
	d.moveMark("90", "90")
	refusal := account.Amend(d.State, 2, account.Amendment{Quantity: n("3")}, d.Inputs).Refusal
	if refusal == nil || refusal.Code != account.KillSwitch {
		t.Errorf("got %+v", refusal)
	}
}

func TestADoubtfulEquitySetsNoPeak(t *testing.T) {
	for _, c := range []struct {
		bid, warning string
		unsettled    []account.Symbol
		peak         string
	}{
		{"300", "it has jumped", nil, "1200"}, {"301", "it has jumped", nil, "1000"}, {"301", "", nil, "1201"},
		{"200", "", []account.Symbol{sol}, "1000"},
	} {
		d := newTwoCoinDesk(t)
		d.Terms.MaxDrawdownPct = n("50")
		d.orders("buy 1")
		d.Prices.Quotes[sol] = account.Quote{Bid: n(c.bid), Ask: n(c.bid), Time: d.Now, Warning: c.warning}
		d.Prices.Unsettled = c.unsettled
		for range 50 { // The quotes are read in no fixed order.
			d.look()
		}
		d.equal("the peak at a bid of "+c.bid, d.Peak, c.peak)
	}
}

// The limit is a loss of 50. No live price fills an order here.
func TestACoinThatIsBehindIsValuedNoLowerThanItsStop(t *testing.T) {
	behind := func(symbol account.Symbol, price string) func(*desk) {
		return func(d *desk) {
			d.Prices.Quotes[symbol] = account.Quote{Bid: n(price), Ask: n(price), Mark: n(price), Time: d.Now}
			d.Prices.Unsettled = []account.Symbol{symbol}
		}
	}
	for _, c := range []struct {
		name, orders string
		newDesk      func(*testing.T) *desk
		change       func(*desk)
		trips        bool
	}{
		{"past its stop", "buy 5 loss=95", newDesk, behind(sol, "80"), false},
		{"past a stop at the limit", "buy 5 loss=90", newDesk, behind(sol, "80"), true},
		{"above its stop", "buy 5 loss=80", newDesk, behind(sol, "96"), false},
		{"not behind", "buy 5 loss=95", newDesk, func(d *desk) { d.price(sol, "80", "80") }, true},
		{"without a price", "buy 5 loss=50", newDesk, func(d *desk) {
			d.Prices.Quotes, d.Prices.Unsettled = nil, []account.Symbol{sol}
		}, false},
		{"a target is no stop", "sell 5 profit=90", newPerpsDesk, behind(solPerp, "110"), true},
		{"nor is a stop that adds", "buy 5; buy 1 stop=105; buy 20 ETH", newTwoCoinDesk, func(d *desk) {
			behind(sol, "120")(d)
			d.price(eth, "5", "5")
		}, false},
		{"while midnight is being looked up", "buy 5", newDesk, func(d *desk) {
			d.price(sol, "80", "80")
			d.Prices.Premature = true
		}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := c.newDesk(t)
			d.Terms.MaxDailyLoss = n("50")
			d.orders(c.orders)
			c.change(d)
			d.Prices.MarkOnly = []account.Symbol{sol, solPerp}
			d.look()
			d.isTripped(c.trips)
		})
	}
}

func TestAStocksBuyGoesAheadInAMinuteWhenAnotherHasNoBar(t *testing.T) {
	d := newHolder(t, "1")
	d.price("ETH", "10", "10")
	d.orders("buy 1 ETH limit=9 gtc")
	through, bar := d.Now.Add(time.Minute), barAt(d.Now, ohlc("10", "10", "8", "8"))
	d.settle(account.History{Pages: pages{
		acme: {Through: through}, "ETH": {Through: through, Candles: []account.Candle{bar}},
	}})
	d.has("891", 0)
}

func TestAMeasurementThatDoesNotFitTheBooksIsRejected(t *testing.T) {
	d := newDesk(t)
	d.rejects(account.Tripped{}, "has not started")
	d.orders("buy 1")
	d.rejects(account.Tripped{Date: "2026-03-03", StartEquity: n("1000")}, "has not started")
	d.rejects(account.Peaked{Equity: n("1000")}, "not above the peak")

	d.Terms.MaxDrawdownPct = n("1")
	d.move("50")
	d.rejects(*d.Drawdown, "not being measured")
	d.store(account.Resume(d.State, d.Now)...)
	d.rejects(account.DrawdownTripped{}, "not being measured")
}
