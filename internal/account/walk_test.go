package account_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
)

// candle settles one minute of SOL, written as "open high low close", and lists its fills.
func (d *desk) candle(prices string) (fills string) {
	d.t.Helper()
	p := strings.Fields(prices)
	candle := account.Candle{Time: d.Now, Open: n(p[0]), High: n(p[1]), Low: n(p[2]), Close: n(p[3])}
	page := account.Page{Candles: []account.Candle{candle}, Through: d.Now.Add(time.Minute)}
	events := d.settle(account.History{Pages: pages{sol: page}}).Events
	d.Now = page.Through
	for _, event := range events {
		if fill, ok := event.(account.Filled); ok {
			fills += fmt.Sprintf("%s %s at %s; ", fill.Order.Side, fill.Quantity, fill.Price)
		}
	}
	return strings.TrimSuffix(fills, "; ")
}

// The candles have no volume, so each also shows that a range is enough.
func TestOrdersFillAsThePathMeetsThem(t *testing.T) {
	for _, c := range []struct{ name, orders, candle, fills string }{
		{"the nearer stop", "buy 1 loss=85; sell 1 stop=95", "100 100 80 80", "sell 1 at 95"},
		{"a buy on the way to a stop", "buy 1; buy 1 limit=95 gtc; sell all stop=90", "100 100 80 80",
			"buy 1 at 95; sell 2 at 90"},
		{"a gap meets them in the same order", "buy 1; sell all stop=90; buy 1 limit=95 gtc", "80 81 80 81",
			"buy 1 at 95; sell 2 at 80"},
		{"a stop before a limit at one price", "buy 1; buy 1 limit=90 gtc; sell all stop=90", "100 100 80 80",
			"sell 1 at 90; buy 1 at 90"},
		{"an open past the target", "buy 1 loss=90 profit=120", "125 126 85 90", "sell 1 at 120"},
		{"a high at the open comes first", "buy 1 limit=95 gtc profit=99", "100 100 90 96", "buy 1 at 95"},
		{"a high at the close comes last", "buy 1 limit=95 gtc profit=105", "100 110 90 110",
			"buy 1 at 95; sell 1 at 105"},
		{"a low at the close comes last", "buy 1 loss=90 profit=105", "100 110 80 80", "sell 1 at 105"},
		{"the worse of two exits", "buy 1 loss=90 profit=110", "100 120 80 101", "sell 1 at 90"},
		{"the worse way may be the high first", "buy 1 stop=105 loss=95", "100 110 90 108",
			"buy 1 at 105; sell 1 at 95"},
		{"the worse way may be the low first", "buy 1 stop=105 loss=95", "100 110 90 92",
			"buy 1 at 105; sell 1 at 95"},
		{"a target is missed if that is worse", "buy 1 limit=95 gtc profit=105", "100 110 90 99", "buy 1 at 95"},
		{"the low first on a tie", "buy 1; sell 1 limit=105 gtc; buy 1 limit=95 gtc", "100 110 90 101",
			"buy 1 at 95; sell 1 at 105"},
		{"no low from before the entry", "buy 1 stop=105 loss=103", "100 112 100 111", "buy 1 at 105"},
		{"an entry that gaps past its own stop", "buy 1 limit=95 gtc loss=90", "80 85 80 85",
			"buy 1 at 95; sell 1 at 80"},
		{"a trail from the entry, not the open", "buy 1 limit=90 gtc trail=10", "100 100 85 86", "buy 1 at 90"},
		{"a trail that turns inside the candle", "buy 1 trail=10", "100 120 100 105", "sell 1 at 108"},
		{"a trail whose high comes last", "buy 1 trail=10", "100 120 95 120", ""},
		{"a stop-loss is the least of a trail", "buy 1 loss=97 trail=10", "100 105 96 96", "sell 1 at 97"},
		{"no volume and no range", "buy 1 loss=90", "80 80 80 80", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newDesk(t)
			d.orders(c.orders)
			if got := d.candle(c.candle); got != c.fills {
				t.Errorf("got %q, want %q", got, c.fills)
			}
		})
	}
}

func TestABuyInsideACandleIsNotValuedAtItsOpen(t *testing.T) {
	d := newDesk(t)
	d.Terms.MaxDailyLoss, d.Terms.MaxDrawdownPct = n("50"), n("5")
	d.order("buy 5 stop=150 profit=160", "open")
	if fills := d.candle("100 170 100 170"); fills != "buy 5 at 150; sell 5 at 160" || d.IsTripped(d.Now) {
		t.Errorf("%s, and the switch is on: %v", fills, d.IsTripped(d.Now))
	}
}

func TestTheFallToAWaitingBuyCanTripTheSwitch(t *testing.T) {
	d := newDesk(t)
	d.Terms.MaxDailyLoss = n("100")
	d.order("buy 5", "filled")
	d.order("buy 1 limit=85 gtc", "open")
	d.order("buy 1 limit=79 gtc", "open")
	if fills := d.candle("100 100 50 50"); fills != "buy 1 at 85" || !d.IsTripped(d.Now) {
		t.Errorf("%s, and the switch is on: %v", fills, d.IsTripped(d.Now))
	}
}

func TestACandleThatALiveBidRaisedTheStopInCannotFillIt(t *testing.T) {
	d := newDesk(t)
	d.order("buy 1 trail=10", "filled")
	opened := d.Now
	d.Now = opened.Add(40 * time.Second)
	d.move("120")
	d.Now = opened
	if fills := d.candle("100 130 100 125"); fills != "" || !d.Open[0].StopPrice.Equal(n("117")) {
		t.Errorf("fills %q, and the stop is at %s", fills, d.Open[0].StopPrice)
	}
	if fills := d.candle("125 125 110 110"); fills != "sell 1 at 117" {
		t.Errorf("the next candle gave %q", fills)
	}
}
