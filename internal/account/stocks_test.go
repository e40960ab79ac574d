package account_test

import (
	"testing"
	"time"

	"attest/internal/account"
)

const acme account.Symbol = "SOL"

// The sessions of Monday and Tuesday, 2 and 3 March 2026. A desk begins at noon UTC on the Monday, before the first.
var (
	mondayOpen  = time.Date(2026, time.March, 2, 14, 30, 0, 0, time.UTC)
	mondayClose = mondayOpen.Add(390 * time.Minute)
	tuesdayOpen = mondayOpen.AddDate(0, 0, 1)
)

// newStocksDesk is a stocks account with 1,000 USD, whose one stock last closed at 100.
func newStocksDesk(t *testing.T) *desk {
	d := newDesk(t)
	d.State, d.Prices.Quotes = account.State{}, map[account.Symbol]account.Quote{}
	d.store(account.Open(account.Stocks, n("1000"), nil, d.Now))
	d.trades("100")
	return d
}

// trades sets the stock's price, which is its last close while the market is closed.
func (d *desk) trades(price string) {
	quote := account.Quote{Bid: n(price), Ask: n(price), Time: d.Now}
	if !d.Calendar.IsOpen(d.Now) {
		quote.Basis = account.LastClose
	}
	d.Prices.Quotes[acme] = quote
}

// until settles up to a time, through a page that has one candle, unless that is zero, and some actions.
func (d *desk) until(now time.Time, candle account.Candle, actions ...account.CorporateAction) {
	d.t.Helper()
	page := account.Page{Through: now, Actions: actions}
	if d.Now = now; !candle.Time.IsZero() {
		page.Candles = []account.Candle{candle}
		d.trades(candle.Close.String())
	}
	d.settle(account.History{Pages: pages{acme: page}})
}

func barAt(at time.Time, candle account.Candle) account.Candle {
	candle.Time, candle.Volume, candle.OpensSession = at, n("1"), at.Equal(mondayOpen) || at.Equal(tuesdayOpen)
	return candle
}

// opensAt settles the first minute of a session, in which the stock stays at one price.
func (d *desk) opensAt(open time.Time, price string, actions ...account.CorporateAction) {
	d.t.Helper()
	d.until(open.Add(time.Minute), barAt(open, ohlc(price, price, price, price)), actions...)
}

func (d *desk) owns(quantity string) {
	d.t.Helper()
	if got := d.Positions[acme].Quantity; !got.Equal(n(quantity)) {
		d.t.Fatalf("%s shares are held, not %s", got, quantity)
	}
}

func TestAnOrderSentToAClosedMarketFillsAtTheOpen(t *testing.T) {
	for order, c := range map[string]struct{ open, owns, cash string }{
		"buy 5":                 {"120", "5", "394"},
		"buy 9":                 {"120", "0", "1000"},
		"buy usd=600":           {"120", "5", "394"},
		"buy cash":              {"125", "7.92079207", "0.0000011625"},
		"buy cash limit=130":    {"125", "7.92079207", "0.0000011625"},
		"buy usd=606 limit=130": {"120", "5", "394"},
		"buy 5 limit=110":       {"109.5", "5", "450"},
		"buy 6 limit=110":       {"111", "0", "1000"},
		"buy 5 limit=95":        {"90", "5", "545.5"},
		"buy 5 limit=95 gtc":    {"90", "5", "550"},
		"buy 5 limit=110 gtc":   {"100", "5", "495"},
		"buy 5 stop=105":        {"120", "5", "394"},
	} {
		t.Run(order, func(t *testing.T) {
			d := newStocksDesk(t)
			d.Terms.SlippageBps = n("100")
			d.order(order, "open")
			if at := d.Open[0].TradesAt; !at.Equal(mondayOpen) {
				t.Errorf("it trades at %s", at)
			}
			d.trades("50")
			d.look()
			d.opensAt(mondayOpen, c.open)
			d.owns(c.owns)
			d.has(c.cash, 0)
		})
	}
}

func TestOnlyAGapOvernightBettersALimit(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 5 limit=110 gtc", "open")
	d.opensAt(mondayOpen, "111")
	d.until(mondayClose, barAt(mondayOpen.Add(time.Hour), ohlc("105", "105", "105", "105")))
	d.has("450", 0)
}

func TestADayOrderLapsesAtTheCloseOfItsFirstSession(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 1 limit=90 gtc day", "open")
	d.order("buy 1 limit=80 gtc", "open")
	d.until(mondayClose.Add(-time.Minute), account.Candle{})
	d.has("1000", 2)
	d.opensAt(tuesdayOpen, "85")
	d.has("1000", 1)
}

func TestASplitRescalesThePositionAndItsOrders(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 7 loss=90 profit=130", "open")
	d.opensAt(mondayOpen, "100")
	d.order("buy 1 limit=80 gtc loss=70", "open")
	oneForThree := account.Ratio{New: n("1"), Old: n("3")}
	reverse := account.CorporateAction{Time: tuesdayOpen, Split: oneForThree, Dividend: n("3")}
	d.opensAt(tuesdayOpen, "297", reverse)
	d.until(d.Now.Add(time.Minute), account.Candle{}, reverse)
	d.owns("2.33333333")
	d.has("306.99999999", 3)
	for i, want := range []string{
		"sell 2.33333333 SOL, stop 270", "sell 2.33333333 SOL, limit 390, until cancelled",
		"buy 0.33333333 SOL, limit 240, stop-loss 210, until cancelled",
	} {
		if got := d.AsItStands(d.Open[i]).String(); got != want {
			t.Errorf("an order is %q, not %q", got, want)
		}
	}
	if held := d.Positions[acme]; !held.Cost.Equal(n("700")) || !d.ReservedCash().Equal(n("80")) {
		t.Errorf("the cost is %s, with %s reserved", held.Cost, d.ReservedCash())
	}
}

func TestABuyAtTheOpenOfTheExDateIsSplitButEarnsNothing(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 2", "open")
	d.opensAt(mondayOpen, "25",
		account.CorporateAction{Time: mondayOpen, Split: account.Ratio{New: n("4"), Old: n("1")}, Dividend: n("1")})
	d.owns("8")
	d.has("800", 0)
}

func TestADividendThatIsReportedLateIsPaidOnce(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 2", "open")
	d.opensAt(mondayOpen, "100")
	d.opensAt(tuesdayOpen, "99")
	for range 2 {
		d.until(d.Now.Add(time.Hour), account.Candle{}, account.CorporateAction{Time: tuesdayOpen, Dividend: n("1")})
	}
	d.has("802", 0)
}

func TestALateActionCountsTheSharesOfItsExDate(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 5", "open")
	d.opensAt(mondayOpen, "100")
	d.opensAt(tuesdayOpen, "25")
	d.order("sell 1", "filled")
	d.order("buy 3", "filled")
	late := account.CorporateAction{Time: tuesdayOpen, Split: account.Ratio{New: n("4"), Old: n("1")}, Dividend: n("1")}
	for range 2 {
		d.until(d.Now.Add(time.Hour), account.Candle{}, late)
	}
	d.owns("22")
	d.has("470", 0)
}

func TestMarketOrdersGoFirstAtAnOpenHoweverFarItGaps(t *testing.T) {
	d := newStocksDesk(t)
	d.Terms.DayStart = account.AtFirstOrder
	d.order("buy 2 loss=90", "open")
	d.opensAt(mondayOpen, "100")
	d.until(mondayClose, account.Candle{})
	d.trades("100")
	d.order("buy 3", "open")
	d.order("sell all", "open")
	d.opensAt(tuesdayOpen, "40")
	d.owns("0")
}

func TestASplitIsNoLossForTheDay(t *testing.T) {
	d := newStocksDesk(t)
	d.Terms.MaxDailyLoss, d.Terms.MaxDrawdownPct = n("1"), n("1")
	d.order("buy 9", "open")
	d.opensAt(mondayOpen, "100")
	d.opensAt(tuesdayOpen, "9.5",
		account.CorporateAction{Time: tuesdayOpen, Split: account.Ratio{New: n("10"), Old: n("1")}, Dividend: n("0.5")})
	d.Prices.Midnight = account.PastPrices{}.With(acme, tuesdayOpen.Truncate(24*time.Hour), n("100"))
	d.order("buy 1", "filled")
	if start := d.Today(d.Now).StartEquity; !start.Equal(n("1000")) || !d.Peak.Equal(n("1000")) {
		t.Errorf("the day starts at %s, and the peak is %s", start, d.Peak)
	}
}

func TestALastTradeMarksButFillsNothing(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 2 loss=90", "open")
	d.opensAt(mondayOpen, "100")
	d.Prices.Quotes[acme] = account.Quote{Bid: n("80"), Ask: n("80"), Time: d.Now, Basis: account.LastTrade}
	d.says(d.order("sell 1", "no_quote"), "no bid and ask")
	d.has("800", 1)
}

func TestTheSizeLimitHoldsForASaleOfShares(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 9", "open")
	d.opensAt(mondayOpen, "100")
	d.Terms.MaxOrderNotional = n("300")
	d.order("sell 4", "order_too_large")
	d.until(mondayClose, account.Candle{})
	d.trades("100")
	d.order("sell 4", "order_too_large")
	d.order("sell 4 stop=90", "open")
	d.order("sell 9", "open")
}

func TestAQueuedLimitThatMeetsAQuoteBeforeABarGetsThatPrice(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 5 limit=120 gtc", "open")
	d.until(mondayOpen.Add(3*time.Minute), account.Candle{})
	d.trades("101")
	d.look()
	d.has("495", 0)
}

func TestATargetThatTheOpenIsPastSellsAtTheOpenThatBoughtIt(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 5 profit=105", "open")
	d.until(mondayOpen.Add(time.Minute), barAt(mondayOpen, ohlc("120", "122", "119", "121")))
	d.has("1000", 0)
}

func TestAnOrderThatTheOpenMissesFreesItsCashForTheOthers(t *testing.T) {
	d := newStocksDesk(t)
	d.order("buy 5", "open")
	d.order("buy 5 limit=101", "open")
	d.opensAt(mondayOpen, "110")
	d.has("450", 0)
}
