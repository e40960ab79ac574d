package account_test

import (
	"testing"
	"time"

	"attest/internal/account"
)

// requote changes the perpetual's quote.
func (d *desk) requote(change func(*account.Quote)) {
	quote := d.Prices.Quotes[solPerp]
	change(&quote)
	d.Prices.Quotes[solPerp] = quote
}

func withTiers(tiers ...account.Tier) func(*desk) {
	return func(d *desk) { d.requote(func(q *account.Quote) { q.Tiers = tiers }) }
}

func withMark(mark string) func(*desk) { return func(d *desk) { d.mark("100", mark) } }

// usePerpsBook is useBook for the perpetual, whose bid is 100.
func (d *desk) usePerpsBook(rules account.PairRules) {
	d.useBook(rules)
	d.Prices.Book.Quote, d.Prices.Book.Bids[0].Price = d.Prices.Quotes[solPerp], n("100")
}

// newReplayDesk is an account that replays hourly candles, with a maintenance rate of 0.5%.
func newReplayDesk(t *testing.T, market account.Market) *desk {
	d := newPerpsDesk(t)
	withTiers()(d)
	d.price(sol, "99", "100")
	d.State, d.Terms.MaintenanceBps = account.State{}, n("50")
	d.store(account.Open(market, n("1000"), &account.Replay{IntervalSeconds: 3600}, d.Now))
	return d
}

func TestTheChecksOfAPerpetualsOrder(t *testing.T) {
	byNotional := withTiers(
		account.Tier{MaxNotional: n("1000"), MaxLeverage: n("10")}, account.Tier{MaxLeverage: n("5")})
	thinBook := func(d *desk) { d.mark("100", "95"); d.usePerpsBook(account.PairRules{}) }
	capped := func(d *desk) { d.Terms.MaxPositionNotional, d.Terms.MaxOrderNotional = n("500"), n("600") }
	noCoins := func(d *desk) { d.Terms.AllowedSymbols = []account.Symbol{} }
	runChecks(t, newPerpsDesk, []check{
		{"at the owner's cap and a tier's bound", "", nil, "buy 50 x=20", "filled", ""},
		{"at the venue's cap", "", nil, "buy 51 x=12", "filled", ""},
		{"at a bound in money", "", byNotional, "buy 10 x=10", "filled", ""},
		{"past a bound in money", "", byNotional, "buy 10.1 x=10", "leverage_too_high", "the 5 that okx allows"},
		{"no tiers", "", withTiers(), "buy 1", "no_quote", ""},
		{"no mark", "", withMark("0"), "buy 1", "no_quote", ""},
		{"liquidated at once", "", withMark("95"), "buy 1 x=20", "invalid_order", "would be 95.9596"},
		{"a waiting order goes by its own price", "", withMark("90"), "buy 1 x=20 limit=99 gtc", "open", ""},
		{"a thin book comes before liquidation", "", thinBook, "buy 6 x=20", "insufficient_liquidity", ""},
		{"adding at the same leverage", "buy 1 x=3", nil, "buy 1 x=3", "filled", ""},
		{"a flip at another leverage", "buy 1 x=3", nil, "sell 2 x=5", "filled", ""},
		{"all the cash adds", "buy 1", nil, "buy cash", "filled", ""},
		{"all the cash does not close", "buy 1", nil, "sell cash x=21", "invalid_order", `send quantity "all"`},
		{"nor does no cash", "buy 10", nil, "sell cash", "invalid_order", `send quantity "all"`},
		{"nothing to close", "", nil, "sell 1 reduce", "insufficient_position", "no position in SOL"},
		{"exits on a close", "buy 2", nil, "sell 1 loss=110", "invalid_order", "only closes"},
		{"short of margin", "", nil, "buy 21 x=2", "insufficient_cash", "1,050.00 USDT for its fee and its margin"},
		{"too large", "", capped, "buy 7", "order_too_large", "The order comes to 700.00"},
		{"too large a flip", "buy 1", capped, "sell 8", "order_too_large", "and then opens 700.00"},
		{"too large a short", "", capped, "sell 6", "position_too_large", "sold short would come to 600.00"},
		{"leverage does not shrink it", "", capped, "buy 6 x=9", "position_too_large", "not the margin"},
		{"a close passes the cap", "buy 1; sell 8 limit=110 gtc", capped, "sell 1", "filled", ""},
		{"not allowed", "", noCoins, "sell 1", "symbol_not_allowed", "does not allow a position in SOL"},
	})
}

func TestOnlyAnOrderThatMayOpenHasMarginTerms(t *testing.T) {
	for text, wantCap := range map[string]string{
		"buy 1": "20", "sell 3": "20", "sell 1 limit=110 gtc": "20", "sell 1": "0", "sell 1 reduce limit=110 gtc": "0",
	} {
		d := newPerpsDesk(t)
		d.orders("buy 2")
		order, _ := d.decide(text).Accepted.Standing()
		d.equal("the cap of "+text, order.MarginTerms.MaxLeverage, wantCap)
	}
	if order, _ := newReplayDesk(t, account.Spot).decide("buy 1").Accepted.Standing(); !order.MarginTerms.IsZero() {
		t.Errorf("a spot order has %+v", order.MarginTerms)
	}
}

func TestTheSizeOfAPerpetualsOrder(t *testing.T) {
	inLots := func(d *desk) { d.usePerpsBook(account.PairRules{Lot: n("0.1")}) }
	for _, c := range []struct {
		before       string
		change       func(*desk)
		order, holds string
	}{
		// A coin takes 25 of margin and 0.1 of fee.
		{"", func(d *desk) { d.Terms.FeeBps = n("10") }, "buy cash x=4", "39.84063745"},
		{"", func(d *desk) { d.mark("300", "300") }, "buy usd=200", "0.66666666"},
		{"buy 0.00000003", func(*desk) {}, "sell 50%", "0.00000002"},
		{"buy 0.123", inLots, "sell 0.123", "0"},
		{"buy 0.123", inLots, "buy 0.123", "0.223"},
	} {
		d := newPerpsDesk(t)
		d.orders(c.before)
		c.change(d)
		d.orders(c.order)
		d.equal("the position after "+c.order, d.Positions[solPerp].Quantity, c.holds)
	}
}

func TestWhatAWaitingOrderOpensAsItTriggers(t *testing.T) {
	for _, c := range []struct {
		name         string
		place        func(*desk)
		price, holds string
	}{
		{"at the cap on leverage", func(d *desk) { d.orders("buy 1 x=20 stop=105") }, "105", "1"},
		{"not at another leverage", func(d *desk) { d.orders("buy 1 x=10 stop=105; buy 2 x=2") }, "105", "2"},
		{"not above the cap of its placing", func(d *desk) {
			d.Terms.MaxLeverage = n("5")
			d.orders("buy 1 stop=105")
			d.Terms.MaxLeverage = n("20")
			d.orders("buy 2 x=10")
		}, "105", "2"},
		{"what it was admitted for, however the position has grown", func(d *desk) {
			d.Terms.MaxPositionNotional = n("1000")
			d.orders("buy 5 x=2; buy 4 stop=120")
		}, "120", "9"},
		{"no coin that it was only let close", func(d *desk) {
			d.orders("buy 1")
			d.Terms.AllowedSymbols = []account.Symbol{}
			d.orders("sell 1 limit=110 gtc; sell all")
		}, "110", "0"},
	} {
		d := newPerpsDesk(t)
		c.place(d)
		d.moveMark(c.price, c.price)
		d.equal(c.name+": the position", d.Positions[solPerp].Quantity, c.holds)
		if len(d.Open) > 0 {
			t.Errorf("%s: the order still waits", c.name)
		}
	}
}

func TestAnEntryWithExitsCanBeAmendedWhileItWouldOnlyClose(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("sell 1 limit=110 gtc loss=120; buy 2")
	if refusal := account.Amend(d.State, 1, account.Amendment{LimitPrice: n("111")}, d.Inputs).Refusal; refusal != nil {
		t.Error(refusal.Reason)
	}
}

func TestAPartialCloseLeavesTheLiquidationPriceWhereItWas(t *testing.T) {
	d := newPerpsDesk(t)
	maintenance := account.Maintenance{Rate: n("0.2"), Deduction: n("20")}
	withTiers(account.Tier{MaxLeverage: n("5"), Maintenance: maintenance})(d)
	for _, order := range []string{"buy 10 x=2", "sell 5", "buy 5"} {
		d.orders(order)
		d.equal("the price after "+order, d.Positions[solPerp].LiquidationPrice(), "60") // (1000 − 520) ÷ 8
	}
}

func TestACloseInTheBookPaysItsLevelsAndNotTheirRoundedAverage(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("sell 3")
	d.usePerpsBook(account.PairRules{})
	d.orders("buy 3")
	d.isFlat("998")
}

func TestALossPastTheMarginIsNeitherADebtNorANegativeFee(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("buy 10 x=10")
	d.equal("the value at 80", d.ValuePosition(solPerp, n("80")).Value, "0")
	d.mark("80", "95")
	d.orders("sell all")
	d.equal("the sum of fees", d.Fees, "0")
}

func TestAPositionsOwnFundingEndsWithAFlip(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("buy 10 x=2")
	d.play(ohlc("100", "100", "100", "100"), "0.01")
	d.equal("the long's funding", d.Positions[solPerp].FundingPaid, "10")
	d.orders("sell 11")
	d.equal("the short's funding", d.Positions[solPerp].FundingPaid, "0")
}

func TestFundingWithoutACandleGoesByTheLastFill(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("buy 10 x=2")
	due := d.Now.Add(time.Minute)
	page := account.Page{Through: due, Funding: []account.FundingRate{{Time: due, Rate: n("0.01")}}}
	d.settle(account.History{Pages: pages{solPerp: page}})
	d.holds(account.Long, "10", "490")
}

func TestFundingAtMidnightBelongsToTheDayThatEnds(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("buy 10 x=2")
	midnight := d.Now.Add(12 * time.Hour)
	d.Now = midnight.Add(-time.Minute)
	d.play(ohlc("100", "100", "100", "100"), "0.01")
	d.Prices.Midnight = account.PastPrices{}.With(solPerp, midnight, n("100"))
	d.look()
	d.equal("the day's start", *d.Today(d.Now).StartEquity, "990")
}

func TestAFillOfAPerpetualThatDoesNotAddUpIsRejected(t *testing.T) {
	d := newPerpsDesk(t)
	d.orders("buy 2 x=2")
	for _, c := range []struct {
		why   string
		forge func(*account.Filled)
	}{
		{"it sells 0 SOL-PERP against", func(f *account.Filled) { f.Quantity = n("0") }},
		{"it sells 3 SOL-PERP against", func(f *account.Filled) { f.Quantity = n("3") }},
		{"malformed", func(f *account.Filled) { f.Order.Leverage = n("0.5") }},
		{"that it leaves", func(f *account.Filled) { f.Leaves.Side = account.Short }},
		{"that it leaves", func(f *account.Filled) { f.Leaves.Quantity = n("7") }},
		{"that it leaves", func(f *account.Filled) { f.Leaves.Leverage = n("7") }},
		{"that it leaves", func(f *account.Filled) { f.Leaves.Margin = n("7") }},
		{"that it leaves", func(f *account.Filled) { f.Leaves.LiquidationPrice = n("7") }},
	} {
		fill := d.decide("sell 1 reduce").Accepted.(account.Filled)
		c.forge(&fill)
		d.rejects(fill, c.why)
	}
}

func TestFundingThatIsNotOwedIsRejected(t *testing.T) {
	perps, spot := newPerpsDesk(t), newDesk(t)
	perps.orders("buy 1")
	spot.orders("buy 1")
	funded := perps.play(ohlc("100", "100", "100", "100"), "0")[0].(account.Funded)
	perps.rejects(funded, "no long position owes")

	funded.Time = funded.Time.Add(time.Hour)
	ofShort, ofCoin := funded, funded
	ofShort.Side, ofCoin.Symbol = account.Short, sol
	perps.rejects(ofShort, "no short position owes")
	spot.rejects(ofCoin, "no long position owes")
}
