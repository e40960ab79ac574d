package account_test

import (
	"testing"
	"time"

	"attest/internal/account"
)

func TestEachLimitFromBothSides(t *testing.T) {
	d := newDesk(t)
	d.says(d.order("buy 10.00000001", "insufficient_cash"), "1,000.000001")
	d.order("buy usd=0.0000009", "invalid_order")
	d.order("buy 10", "filled")
	d.order("sell 10.00000001", "insufficient_position")

	d.Terms.MaxOrderNotional = n("99")
	d.says(d.order("sell 1.00000001", "order_too_large"), `"all" is exempt`)
	d.order("sell 1", "filled")
	d.order("buy 2 limit=49.6 gtc", "order_too_large")
	d.order("buy 2 limit=49.5 gtc", "open")
	d.order("buy usd=0.01", "insufficient_cash")
	d.order("sell 9 stop=50", "open")
	d.order("sell all", "filled")
	d.has("990", 1)
}

func TestAnOrdersOwnPricesAgainstTheMarket(t *testing.T) {
	for text, want := range map[string]string{
		"buy 1 limit=100": "filled", "buy 1 limit=99.9": "limit_not_marketable", "buy 1 limit=99.9 gtc": "open",
		"sell 1 limit=99": "filled", "sell 1 limit=99.1": "limit_not_marketable",
		"buy 1 stop=100": "invalid_order", "buy 1 stop=100.1": "open",
		"sell 1 stop=99": "invalid_order", "sell 1 stop=98.9": "open",
		"buy 1 loss=99": "invalid_order", "buy 1 loss=98.9": "filled",
		"buy 1 profit=99": "invalid_order", "buy 1 profit=99.1": "filled",
		"buy 1 limit=90 gtc loss=90": "invalid_order", "buy 1 limit=90 gtc profit=91": "open",
	} {
		d := newDesk(t)
		d.order("buy 1", "filled")
		d.order(text, want)
	}
}

func TestAPairsRulesTrapNoPosition(t *testing.T) {
	d := newDesk(t)
	d.order("buy 0.123", "filled")
	d.useBook(account.PairRules{Tick: n("0.5"), Lot: n("0.1"), MinQuantity: n("0.2")})
	d.order("sell 0.122", "below_minimum")
	d.order("sell 0.123", "filled")
	d.order("buy 0.19", "below_minimum")
	d.order("buy 0.29", "filled")
	d.has("979.877", 0)
	d.says(d.order("buy 1 limit=100.2", "invalid_order"), "Use 100 or 100.5")

	d.useBook(account.PairRules{MinNotional: n("50")})
	d.order("buy 0.49999999", "below_minimum")
	d.order("buy 0.5", "filled")
}

func TestABookIsWalkedAsFarAsTheLimit(t *testing.T) {
	d := newDesk(t)
	d.useBook(account.PairRules{})
	d.says(d.order("buy 2 limit=100.5", "insufficient_liquidity"), "only 1 SOL within the limit of 100.5")
	d.order("buy 5.1", "insufficient_liquidity")
	fill := account.Decide(d.State, request("buy 3"), d.Inputs).Accepted.(account.Filled)
	atAverage := fill.Price.String() == "100.666666666666666667" && fill.Notional.String() == "302"
	if !atAverage || fill.PricedFrom() != "book" {
		t.Errorf("three coins come to %+v by %s", fill.Trade, fill.PricedFrom())
	}
	d.order("buy 5", "filled")
	d.order("sell 1", "filled")
	d.has("595", 0)
}

func TestASaleReleasesItsCostRoundedDown(t *testing.T) {
	d := newDesk(t)
	d.useBook(account.PairRules{})
	d.Terms.FeeBps = n("1e-17")
	d.order("buy 3", "filled")
	d.Terms.FeeBps = n("0")
	d.order("sell 1", "filled")
	if got := d.Realized.String(); got != "-1.666666666666666666" {
		t.Errorf("a third of the position realizes %s", got)
	}
	d.order("sell 2", "filled")
	d.has("994.999999999999999999698", 0)
}

func TestTheSwitchTripsAtExactlyTheLimit(t *testing.T) {
	d := newDesk(t)
	d.Terms.MaxDailyLoss = n("50")
	d.order("buy 5", "filled")
	d.order("buy 1 limit=10 gtc", "open")
	d.move("90.01")
	d.has("500", 1)
	d.price(sol, "90", "91")
	d.order("buy 1", "kill_switch")
	d.has("500", 0)
	d.order("sell 1", "filled")
}

func TestAQuoteFromTooFarEitherWayDoesNotFill(t *testing.T) {
	for age, want := range map[time.Duration]string{
		10 * time.Second:  "filled",
		11 * time.Second:  "no_quote",
		-11 * time.Second: "no_quote",
	} {
		d := newDesk(t)
		d.Now = d.Now.Add(age)
		d.order("buy 1", want)
	}
}

func TestEventsThatDoNotBelongAreRefused(t *testing.T) {
	d := newDesk(t)
	d.order("buy 1 loss=50", "filled")
	// Were it not for its quantity, this sale would add up.
	oversold := account.Decide(d.State, request("sell 1"), d.Inputs).Accepted.(account.Filled)
	oversold.Quantity = n("2")
	for want, event := range map[string]account.Event{
		"while 1 is held": oversold, "that is off": account.Resumed{Date: d.Day.Date},
		"has open orders": account.Reset{Balance: n("1")}, "not open": account.Cancelled{},
	} {
		d.rejects(event, want)
	}
	if _, open := d.Resting(1); open {
		t.Error("a filled order counts as resting")
	}
}
