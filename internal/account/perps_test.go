package account_test

import (
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const solPerp account.Symbol = "SOL-PERP"

// newPerpsDesk is a perps account with 1,000 USDT and SOL at 100, whose maintenance rate is 1% up to 50 coins.
func newPerpsDesk(t *testing.T) *desk {
	d := newDesk(t)
	d.State, d.Terms.MaxLeverage, d.Terms.MaxOrderNotional = account.State{}, n("20"), n("10000")
	d.store(account.Open(account.Perps, n("1000"), nil, d.Now))
	d.Prices.Quotes = map[account.Symbol]account.Quote{}
	d.mark("100", "100")
	return d
}

// mark sets the perpetual's bid and ask, and its mark.
func (d *desk) mark(price, mark string) {
	d.Prices.Quotes[solPerp] = account.Quote{
		Bid: n(price), Ask: n(price), Mark: n(mark), Time: d.Now, Origin: account.Origin{Source: "okx"},
		Tiers: []account.Tier{
			{MaxQuantity: n("50"), MaxLeverage: n("50"), Maintenance: account.Maintenance{Rate: n("0.01")}},
			{MaxQuantity: n("90"), MaxLeverage: n("12"), Maintenance: account.Maintenance{Rate: n("0.02")}},
		},
	}
}

func (d *desk) moveMark(price, mark string) {
	d.t.Helper()
	d.mark(price, mark)
	d.look()
}

// play settles one minute, with a funding at its end unless the rate is empty.
func (d *desk) play(candle account.Candle, rate string) []account.Event {
	d.t.Helper()
	candle.Volume = n("1")
	return d.playAsItIs(candle, rate)
}

func (d *desk) playAsItIs(candle account.Candle, rate string) []account.Event {
	d.t.Helper()
	candle.Time = d.Now.Truncate(time.Minute)
	d.Now = candle.Time.Add(time.Minute)
	page := account.Page{Candles: []account.Candle{candle}, Through: d.Now, Origin: account.Origin{Source: "okx"}}
	if rate != "" {
		page.Funding = []account.FundingRate{{Time: d.Now, Rate: n(rate), Mark: candle.Close}}
	}
	d.mark(candle.Close.String(), candle.Close.String())
	return d.settle(account.History{Pages: pages{solPerp: page}}).Events
}

func ohlc(open, high, low, last string) account.Candle {
	return account.Candle{Open: n(open), High: n(high), Low: n(low), Close: n(last)}
}

func (d *desk) holds(side account.Direction, quantity, margin string) {
	d.t.Helper()
	if got := d.Positions[solPerp].Stance(); got.Side != side || !got.Quantity.Equal(n(quantity)) ||
		!got.Margin.Equal(n(margin)) {
		d.t.Fatalf("the position is %v, not %s %s with a margin of %s", got, side, quantity, margin)
	}
}

func (d *desk) isFlat(cash string) {
	d.t.Helper()
	d.holds("", "0", "0")
	d.has(cash, 0)
}

// A venue's closing fee enters the formula as a part of the maintenance rate.
func TestLiquidationPricesAgreeWithOutsideOnes(t *testing.T) {
	for _, c := range []struct {
		source                                         string
		short                                          bool
		quantity, entry, margin, rate, deduction, want string
		decimals                                       int32
	}{
		{"a reply of Hyperliquid's", true, "4", "47.993225", "19.171517", "0.05", "0", "50.27248024", 8},
		{"Hyperliquid's docs", false, "0.0335", "2986.3", "4.981226", "0.01", "0", "2866.2694", 4},
		{"Freqtrade on Binance", false, "109.488", "32481.98", "1535443.01", "0.025", "16300", "18778.73", 2},
		{"Freqtrade on OKX, with its fee", true, "1", "10", "3.333333333333333333", "0.0106", "0", "13.19348242", 8},
	} {
		held := account.Position{
			Short: c.short, Quantity: n(c.quantity), Cost: n(c.quantity).Mul(n(c.entry)), Margin: n(c.margin),
			Maintenance: account.Maintenance{Rate: n(c.rate), Deduction: n(c.deduction)},
		}
		if got := held.LiquidationPrice(); !got.RoundNearest(c.decimals).Equal(n(c.want)) {
			t.Errorf("%s has %s, not %s", c.source, c.want, got)
		}
	}
}

func TestAFlipClosesAndThenOpensTheRest(t *testing.T) {
	d := newPerpsDesk(t)
	d.Terms.FeeBps = n("10")
	d.order("buy 10 x=4 loss=90 profit=120", "filled")
	d.has("749", 2)
	d.mark("110", "110")
	d.order("sell 14 loss=115", "filled")
	d.holds(account.Short, "4", "110")
	d.has("987.46", 1) // 749 + 250 + 100 − 110 − 1.54
	if stop := d.Open[0]; stop.Side != account.Buy || !stop.Size.Equal(n("4")) || !d.Realized.Equal(n("97.46")) {
		t.Errorf("the exit is %s, and the realized P&L %s", stop.Request, d.Realized)
	}
}

func TestOrdersThatOnlyCloseAreCutToThePosition(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("sell 1 reduce", "insufficient_position")
	d.order("sell 3 x=7", "filled")
	d.says(d.order("sell all", "insufficient_position"), `send side "buy"`)
	d.order("buy 1 reduce x=99", "filled")
	d.holds(account.Short, "2", "28.571428571428571428")
	d.order("buy 50 reduce", "filled")
	d.isFlat("1000")
}

func TestLeverageIsCappedByTheOwnerAndByTheTier(t *testing.T) {
	d := newPerpsDesk(t)
	d.says(d.order("buy 1 x=21", "leverage_too_high"), "owner's limit of 20")
	d.says(d.order("buy 51 x=15", "leverage_too_high"), "the 12 that okx allows")
	d.order("buy 91 x=12", "position_too_large")
	d.order("buy 30 x=10", "filled")
	d.order("buy 1 x=5", "invalid_order")
	d.order("buy 30", "filled")
	if got := d.Positions[solPerp].LiquidationPrice().RoundNearest(4); !got.Equal(n("91.8367")) {
		t.Errorf("the liquidation price is %s, which is not that of the second tier", got)
	}
}

func TestWaitingOrdersCountTowardsTheTier(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("buy 30 x=15 limit=99 gtc", "open")
	d.order("buy 30 x=15 limit=98 gtc", "leverage_too_high")
	d.order("buy 30 x=15", "leverage_too_high")
	d.order("buy 30 x=10", "filled")
	if rate := d.Positions[solPerp].Maintenance.Rate; !rate.Equal(n("0.01")) {
		t.Errorf("a position of the first tier has the rate %s", rate)
	}
}

func TestAWaitingEntryKeepsItsRoomUnderTheCapThroughAFlip(t *testing.T) {
	d := newPerpsDesk(t)
	d.Terms.MaxPositionNotional = n("1000")
	d.order("sell 9 x=10 limit=101 gtc", "open")
	d.order("buy 9 x=10", "filled")
	d.order("sell 18", "position_too_large")
	d.order("sell 9.9", "filled")
}

func TestAddingDoesNotUndoACrashInThatMinute(t *testing.T) {
	for low, isLiquidated := range map[string]bool{"90.9": true, "92": false} {
		d := newPerpsDesk(t)
		d.order("buy 10 x=10", "filled") // It is liquidated at 90.91.
		d.play(ohlc("100", "100", "100", "100"), "")
		for _, price := range []string{"110", "120"} {
			d.Now = d.Now.Add(5 * time.Second)
			d.mark(price, price)
			d.order("buy 5", "filled") // Now at up to 97.73, but the low may have come before.
		}
		if d.play(ohlc("100", "120", low, "120"), ""); d.Positions[solPerp].Quantity.IsZero() != isLiquidated {
			t.Errorf("a low of %s leaves %v", low, d.Positions[solPerp].Stance())
		}
	}
}

func TestLimitsCountWhatAnOrderOpens(t *testing.T) {
	d := newPerpsDesk(t)
	d.Terms.MaxOrderNotional, d.Terms.MaxPositionNotional = n("1000"), n("1500")
	d.order("buy 11 x=10", "order_too_large")
	d.order("buy 10 x=10", "filled")
	d.order("buy 6", "position_too_large")
	d.order("buy 5", "filled")
	d.says(d.order("sell usd=2600", "order_too_large"), "largest that would pass at this price is 25 SOL")
	d.order("sell 12", "filled")
	d.order("sell 13", "filled")
	d.holds(account.Short, "10", "100")
}

func TestATrippedSwitchRefusesAFlipAndPassesAClose(t *testing.T) {
	d := newPerpsDesk(t)
	d.Terms.MaxDailyLoss = n("50")
	d.order("sell 10 x=2", "filled")
	d.order("buy 11 limit=50 gtc", "open")
	d.order("buy 10 limit=60 gtc", "open")
	d.moveMark("105", "105")
	d.has("500", 1)
	d.order("sell 1", "kill_switch")
	d.order("buy usd=1100", "kill_switch")
	d.order("buy usd=1050", "filled")
	// With nothing left to close, the waiting buy would open a long.
	d.moveMark("60", "60")
	d.isFlat("950")
}

func TestAWaitingCloseCannotOutliveItsPositionToPassTheSizeLimit(t *testing.T) {
	d := newPerpsDesk(t)
	d.Terms.MaxOrderNotional = n("1000")
	d.order("buy 10 x=10", "filled")
	d.order("buy 10", "filled")
	d.order("sell 20 limit=110 gtc", "open")
	d.order("sell 5 limit=110 gtc", "open")
	d.order("sell all", "filled")
	d.moveMark("110", "110")
	d.holds(account.Short, "5", "55")
	d.has("945", 0)
}

func TestAWickOfTheMarkAloneLiquidates(t *testing.T) {
	for markLow, cash := range map[string]string{"90.9": "900", "90.91": ""} {
		d := newPerpsDesk(t)
		d.order("buy 10 x=10 profit=120", "filled")
		candle := ohlc("100", "101", "85", "100")
		candle.Mark = &account.MarkCandle{Open: n("100"), High: n("101"), Low: n(markLow), Close: n("100")}
		events := d.play(candle, "")
		if cash == "" {
			d.holds(account.Long, "10", "100")
			continue
		}
		d.isFlat(cash)
		if fill := events[0].(account.Filled); fill.PricedFrom() != "mark_candle" || !fill.Realized.Equal(n("-100")) {
			t.Errorf("the liquidation is by %s, and realizes %s", fill.PricedFrom(), fill.Realized)
		}
	}
}

func TestANearerStopSavesThePositionUnlessItWouldFillBeyond(t *testing.T) {
	for name, c := range map[string]struct{ order, open, slippage, cash string }{
		"nearer":        {"sell 10 x=10 loss=105", "100", "0", "950"},
		"further":       {"sell 10 x=10 loss=109.5", "100", "0", "900"},
		"a small gap":   {"sell 10 x=10 loss=105", "108", "0", "920"},
		"a large gap":   {"sell 10 x=10 loss=105", "109", "0", "900"},
		"slipping past": {"sell 10 x=10 limit=100 loss=108.5", "100", "50", "900"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newPerpsDesk(t)
			d.Terms.SlippageBps = n(c.slippage)
			d.order(c.order, "filled")
			d.play(ohlc(c.open, "130", "99", "100"), "")
			d.isFlat(c.cash)
		})
	}
}

func TestAStopThatIsYoungerThanTheCandleStillGuards(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("buy 10 x=10", "filled")
	d.Now = d.Now.Add(30 * time.Second)
	d.mark("100", "100")
	d.order("sell 2", "filled")
	d.order("sell all stop=95", "open")
	d.play(ohlc("100", "100", "80", "99"), "")
	d.isFlat("960")
}

func TestALiveMarkLiquidatesUnlessNothingConfirmsIt(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("buy 10 x=10 loss=95", "filled")
	d.mark("96", "50")
	doubted := d.Prices.Quotes[solPerp]
	doubted.Warning = "it has jumped"
	d.Prices.Quotes[solPerp] = doubted
	d.look()
	d.holds(account.Long, "10", "100")
	d.moveMark("50", "50")
	d.isFlat("900")
}

func TestNoCloseLosesMoreThanItsShareOfTheMargin(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("buy 10 x=10", "filled")
	d.Terms.FeeBps = n("100")
	d.mark("80", "95")
	d.order("sell 5", "filled")
	d.has("900", 0)
	d.mark("90.5", "95")
	d.order("sell 5", "filled")
	d.isFlat("900")
}

func TestFundingGoesThroughTheMarginAndMovesTheLiquidationPrice(t *testing.T) {
	d := newPerpsDesk(t)
	d.Now = d.Now.Add(40 * time.Second)
	d.mark("100", "100")
	d.order("sell 10 x=10", "filled")
	d.play(ohlc("100", "100", "50", "102"), "0.001")
	d.holds(account.Short, "10", "101.02")
	d.play(ohlc("102", "108", "102", "108"), "-0.01")
	d.holds(account.Short, "10", "90.22")
	d.play(ohlc("108", "108", "108", "108"), "0.5")
	d.isFlat("900")
	if !d.FundingPaid.Equal(n("9.78")) || !d.Realized.Equal(n("-100")) {
		t.Errorf("funding paid is %s, and the realized P&L %s", d.FundingPaid, d.Realized)
	}
}

func TestAPositionThatACandleOpensPaysAtItsClose(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("buy 10 x=2 limit=90 gtc", "open")
	d.play(ohlc("100", "100", "89", "95"), "0.01")
	d.holds(account.Long, "10", "440.5")
}

func TestAStopThatAQuoteAndThenItsCandleRaisedSavesThePositionAndPassesItsAudit(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("buy 10 x=10 trail=3", "filled") // It is liquidated at 90.91.
	d.play(ohlc("100", "100", "100", "100"), "")
	d.Now = d.Now.Add(5 * time.Second)
	d.moveMark("101", "101")
	d.play(ohlc("100", "110", "85", "85"), "")
	d.isFlat("1067")
}

func TestAShortsTrailingStopFollowsTheLows(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("sell 1 trail=10", "filled")
	d.play(ohlc("100", "100", "80", "85"), "")
	d.moveMark("79", "79")
	if stop := d.Open[0].StopPrice; !stop.Equal(n("86.9")) {
		t.Fatalf("the stop is at %s", stop)
	}
	d.play(ohlc("79", "90", "79", "90"), "")
	d.isFlat("1013.1")
}

func TestMidnightsEquityIsThatBeforeTheDaysFunding(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("buy 10 x=2", "filled")
	midnight := d.Now.Add(12 * time.Hour)
	d.Now = midnight.Add(time.Hour)
	d.play(ohlc("100", "100", "100", "100"), "0.01")
	d.Prices.Midnight = account.PastPrices{}.With(solPerp, midnight, n("104"))
	d.moveMark("100", "100")
	if start := d.Today(d.Now).StartEquity; start == nil || !start.Equal(money.Int(1040)) {
		t.Errorf("the day starts at %v", start)
	}
}

func TestAnAmendedExitForAllOfAPositionPassesItsAudit(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("sell 10 x=2", "filled")
	placed, _ := account.SetExits(d.State, solPerp, account.Exits{StopLoss: n("110")}, d.Inputs)
	d.store(placed...)
	d.store(account.Amend(d.State, 2, account.Amendment{StopPrice: n("105")}, d.Inputs).Events...)
	if stop := d.Open[0]; !stop.StopPrice.Equal(n("105")) || !stop.All {
		t.Errorf("the exit is %s", stop.Request)
	}
}

func TestAWaitingOrderOfAnotherLeverageHasNoLiquidationPrice(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("buy 1 x=10 stop=105", "open")
	if left := d.WouldLeave(d.Open[0]); !left.Margin.Equal(n("10.5")) {
		t.Errorf("alone, it would leave %v", left)
	}
	d.order("buy 1 x=2", "filled")
	if left := d.WouldLeave(d.Open[0]); !left.IsZero() {
		t.Errorf("it can no longer fill, but would leave %v", left)
	}
}

func TestAnAuditRefusesAForgedPerpetualsEntry(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("buy 10 x=10", "filled")
	before := d.Clone()
	events := d.play(ohlc("100", "100", "100", "100"), "0.01")
	funded := events[0].(account.Funded)
	underpaid, early := funded, funded
	underpaid.Paid, early.Time = n("1"), before.Started
	afterFunding := d.Clone()
	spared := d.play(ohlc("100", "100", "50", "100"), "")[0].(account.Filled)
	unreached := spared
	spared.Order.Liquidation = false
	unreached.Candle = &account.SourcedCandle{Candle: ohlc("100", "100", "95", "100"), Origin: spared.Origin()}
	unreached.Candle.Time = spared.Time
	for name, c := range map[string]struct {
		books account.State
		event account.Event
	}{
		"underpaid": {before, underpaid}, "before the position": {before, early}, "paid twice": {afterFunding, funded},
		"no liquidation": {afterFunding, spared}, "not reached": {afterFunding, unreached},
	} {
		if books := c.books.Clone(); books.Audit(c.event) == nil && books.Apply(c.event) == nil {
			t.Errorf("%s passes", name)
		}
	}
}

func TestTheLargestFlipThatARefusalNamesPassesInABook(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("sell 9", "filled")
	d.Terms.FillModel = account.WalkBook
	d.Prices.Book = &account.Book{
		Quote: d.Prices.Quotes[solPerp],
		Asks:  []account.Level{{Price: n("100"), Quantity: n("10")}, {Price: n("101"), Quantity: n("90")}},
	}
	flip := request("buy 19.1")
	flip.Symbol = solPerp
	refusal := account.Decide(d.State, flip, d.Inputs).Refusal
	d.order("buy "+refusal.Largest.Quantity.Add(n("0.00000001")).String(), "insufficient_cash")
	d.order("buy "+refusal.Largest.Quantity.String(), "filled")
}

func TestAFlipInABookLeavesTheLeastOfACoinItsShareOfTheCost(t *testing.T) {
	d := newPerpsDesk(t)
	d.mark("0.000001", "0.000001")
	d.order("sell 3", "filled")
	d.Terms.FillModel = account.WalkBook
	d.Prices.Book = &account.Book{Quote: d.Prices.Quotes[solPerp], Asks: []account.Level{
		{Price: n("0.000001"), Quantity: n("1")}, {Price: n("0.00000101"), Quantity: n("9")},
	}}
	d.order("buy 3.00000001", "filled") // The average price is rounded.
	// The share of the long is 0.00000001 of 3.00000001 coins, which cost 0.0000030200000101.
	if cost := d.Positions[solPerp].Cost; !cost.Equal(n("0.000000000000010067")) {
		t.Errorf("the long cost %s", cost)
	}
}

func TestASmallShareOfAPositionOnItsOwnSideHasNothingToClose(t *testing.T) {
	d := newPerpsDesk(t)
	d.order("sell 0.01", "filled")
	d.Terms.FillModel = account.WalkBook
	d.Prices.Book = &account.Book{
		Quote: d.Prices.Quotes[solPerp], Rules: account.PairRules{MinQuantity: n("0.5")},
		Bids: []account.Level{{Price: n("100"), Quantity: n("10")}},
	}
	half := account.Request{Symbol: solPerp, Side: account.Sell, Percent: n("50")}
	if refusal := account.Decide(d.State, half, d.Inputs).Refusal; refusal.Code != account.InsufficientPosition {
		t.Error(refusal.Reason)
	}
}
