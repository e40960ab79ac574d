package account_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
)

const day = 24 * time.Hour

func ratio(newShares, old string) account.Ratio { return account.Ratio{New: n(newShares), Old: n(old)} }

func splitAt(open time.Time, newShares, old string) account.CorporateAction {
	return account.CorporateAction{Time: open, Split: ratio(newShares, old)}
}

func dividendAt(open time.Time, rate string) account.CorporateAction {
	return account.CorporateAction{Time: open, Dividend: n(rate)}
}

// newHolder is a stocks desk that bought some shares at Monday's open, at 100.
func newHolder(t *testing.T, quantity string) *desk {
	d := newStocksDesk(t)
	d.orders("buy " + quantity)
	d.opensAt(mondayOpen, "100")
	return d
}

// hears settles one more minute, in which the source reports some actions.
func (d *desk) hears(actions ...account.CorporateAction) {
	d.t.Helper()
	d.until(d.Now.Add(time.Minute), account.Candle{}, actions...)
}

func TestWhatAnActionMakesOfAPriceOrAQuantity(t *testing.T) {
	d := newDesk(t)
	d.equal("2 shares, 1 for 3,", ratio("1", "3").Quantity(n("2")), "0.66666666")
	for _, c := range []struct {
		split                 account.Ratio
		dividend, price, want string
	}{
		{ratio("3", "1"), "0", "2", "0.66666666"},
		{ratio("3", "1"), "0", "0.00000001", "0.00000001"},
		{ratio("4", "1"), "1", "100", "24"},
		{account.Ratio{}, "1", "100", "99"},
		{account.Ratio{}, "1", "1", "1"},
	} {
		action := account.CorporateAction{Split: c.split, Dividend: n(c.dividend)}
		d.equal(fmt.Sprintf("a price of %s after %+v", c.price, action), action.Price(n(c.price)), c.want)
	}
}

func TestWhatAWholePositionAwaits(t *testing.T) {
	for _, c := range []struct {
		since, lastSplit, lastDividend time.Time
		split, dividend                bool
	}{
		{since: mondayClose, split: true, dividend: true},
		{since: mondayClose, lastSplit: tuesdayOpen, dividend: true},
		{since: mondayClose, lastDividend: tuesdayOpen, split: true},
		{since: tuesdayOpen},
	} {
		held := account.Position{
			Quantity: n("2"), Since: c.since, LastSplit: c.lastSplit, LastDividend: c.lastDividend,
			Carried: []account.Carried{{From: mondayOpen, Quantity: n("1")}},
		}
		split, dividend := held.Awaits(account.CorporateAction{Time: tuesdayOpen})
		if split != c.split || dividend != c.dividend {
			t.Errorf("%+v: got %v and %v", c, split, dividend)
		}
	}
}

func TestASplitIsBookedOnceSettlingReachesItsOpen(t *testing.T) {
	split := splitAt(tuesdayOpen, "4", "1")
	for name, c := range map[string]struct {
		settled time.Time
		isLate  bool
	}{
		"ahead": {mondayClose, false}, "missed at the open": {tuesdayOpen, true},
		"missed since": {tuesdayOpen.Add(time.Hour), true},
	} {
		d := newHolder(t, "2")
		d.until(c.settled, account.Candle{})
		page := account.Page{Through: tuesdayOpen.Add(2 * time.Hour), Actions: []account.CorporateAction{split}}
		events := d.settle(account.History{Pages: pages{acme: page}}).Events
		if booked := events[0].(account.Split); booked.Late != c.isLate || !booked.Quantity.Equal(n("8")) {
			t.Errorf("%s: %+v", name, booked)
		}
		d.equal("the last price", d.Positions[acme].Price, "25")
		if d.Awaits(acme, page.Actions) {
			t.Errorf("%s: it is still awaited", name)
		}
	}
}

func TestNothingIsBookedBeforeItsTime(t *testing.T) {
	d := newHolder(t, "2")
	d.orders("buy 1 limit=90 gtc day")
	d.until(mondayClose.Add(-time.Millisecond), account.Candle{}, dividendAt(tuesdayOpen, "1"))
	d.has("800", 1)
	d.until(tuesdayOpen.Add(-time.Millisecond), account.Candle{}, dividendAt(tuesdayOpen, "1"))
	d.has("800", 0)
	d.until(tuesdayOpen, account.Candle{}, dividendAt(tuesdayOpen, "1"))
	d.equal("the run's dividends", d.Dividends, "2")
}

func TestAReverseSplitCancelsWhatItLeavesWithNothing(t *testing.T) {
	const dust, other = "0.00000009", "sell 1 ETH, stop 5"
	for _, c := range []struct{ holds, orders, left, realized string }{
		{"5", "sell " + dust + " stop=90; sell all stop=80", other + "; sell all SOL, stop 800", "0"},
		{dust, "sell all stop=80; buy 1 stop=110", other + "; buy 0.1 SOL, stop 1,100", "-0.000009"},
	} {
		d := newHolder(t, c.holds)
		d.price("ETH", "10", "10")
		d.orders("buy 1 ETH; sell 1 ETH stop=5; " + c.orders)
		d.settle(account.History{Pages: pages{
			"ETH": {Through: tuesdayOpen},
			acme:  {Through: tuesdayOpen, Actions: []account.CorporateAction{splitAt(tuesdayOpen, "1", "10")}},
		}})
		var left []string
		for _, r := range d.Open {
			left = append(left, r.String())
		}
		if got := strings.Join(left, "; "); got != c.left {
			t.Errorf("with %s held, the orders are %q, not %q", c.holds, got, c.left)
		}
		d.equal("the realized P&L", d.Realized, c.realized)
	}
}

func TestALateSplitLeavesAloneWhatCameAfterIt(t *testing.T) {
	d := newHolder(t, "5")
	d.until(tuesdayOpen, account.Candle{})
	d.trades("1000")
	d.orders("sell 0.25; sell 0.00000009 stop=900")
	d.hears(splitAt(tuesdayOpen, "1", "10"))
	d.owns("0.25")
	d.has("750", 1)
	d.equal("the last price", d.Positions[acme].Price, "1000")
}

func TestALateReverseSplitLeavesNoLessThanNothing(t *testing.T) {
	d := newHolder(t, "5")
	d.opensAt(tuesdayOpen, "1000")
	d.orders("sell 1")
	d.hears(splitAt(tuesdayOpen, "1", "10"))
	d.owns("0")
	d.equal("the realized P&L", d.Realized, "500")
}

// The position is 5 shares from Monday's open, and grows by one on each of the next three days.
func TestLateActionsCountTheSharesOfTheirExDatesAfterDaysOfTrades(t *testing.T) {
	wednesdayOpen := tuesdayOpen.Add(day)
	type actions = []account.CorporateAction
	for _, c := range []struct {
		name       string
		actions    actions
		owns, paid string
	}{
		{"before the position", actions{dividendAt(mondayOpen, "1")}, "8", "0"},
		{"a dividend", actions{dividendAt(tuesdayOpen, "1")}, "8", "5"},
		{"a later dividend", actions{dividendAt(wednesdayOpen, "0.5")}, "8", "3"},
		{"a split", actions{splitAt(tuesdayOpen, "4", "1")}, "23", "0"},
		{"both", actions{splitAt(tuesdayOpen, "4", "1"), dividendAt(wednesdayOpen, "1")}, "23", "21"},
		{"two splits", actions{splitAt(tuesdayOpen, "4", "1"), splitAt(wednesdayOpen, "2", "1")}, "44", "0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newHolder(t, "5")
			for days := range 3 {
				d.until(tuesdayOpen.AddDate(0, 0, days).Add(time.Hour), account.Candle{})
				d.trades("100")
				d.orders("buy 2; sell 1")
			}
			d.hears(c.actions...)
			d.hears(c.actions...)
			d.owns(c.owns)
			d.equal("the run's dividends", d.Dividends, c.paid)
		})
	}
}

func TestAPositionTradedEveryDayRemembersABoundedPast(t *testing.T) {
	d := newHolder(t, "1")
	for range 30 {
		d.until(d.Calendar.From(d.Now.Add(12*time.Hour)).Opens.Add(time.Hour), account.Candle{})
		d.trades("100")
		d.orders("buy 0.05; buy 0.05")
	}
	// Of its 4 shares, 1 was bought in the ten sessions from that open on. Good Friday is not among them.
	d.hears(dividendAt(d.Calendar.From(d.Now.Add(-14*day)).Opens, "1"))
	d.equal("the dividend", d.Dividends, "3")
	if days := len(d.Positions[acme].Carried); days > 14 {
		t.Errorf("it remembers %d days", days)
	}
}

func TestWhatALateSplitLifts(t *testing.T) {
	const monday, tuesday, wednesday = "2026-03-02", "2026-03-03", "2026-03-04"
	before, at, after := mondayClose, tuesdayOpen, tuesdayOpen.Add(time.Hour)
	for _, c := range []struct {
		newShares, date string // It gives so many for 2, and the day on record has tripped.
		basis           account.DayBasis
		measured        time.Time // The peak and a drawdown are of this time.
		late            bool
		left            string
	}{
		{"1", wednesday, account.AtMidnight, after, false, "start trip drawdown peak"},
		{"1", monday, account.AtFirstOrder, before, true, "start trip drawdown peak"},
		{"1", tuesday, account.AtMidnight, before, true, "start drawdown peak"},
		{"1", tuesday, account.AtMidnight, at, true, "start"},
		{"1", tuesday, account.AtFirstOrder, before, true, "drawdown"},
		{"1", wednesday, account.AtMidnight, before, true, "drawdown"},
		{"2", wednesday, account.AtMidnight, after, true, "peak"},
		{"8", wednesday, account.AtMidnight, after, true, "peak"},
	} {
		d := newHolder(t, "2")
		d.Day = account.Day{Date: c.date, StartEquity: new(n("1000")), Basis: c.basis, Trip: &account.Tripped{}}
		d.Drawdown, d.PeakedAt = &account.DrawdownTripped{Time: c.measured}, c.measured
		d.store(account.Split{
			Symbol: acme, Time: at, Ratio: ratio(c.newShares, "2"), Before: n("2"), Quantity: n(c.newShares),
			Late: c.late,
		})
		for name, isLeft := range map[string]bool{
			"start": d.Day.StartEquity != nil, "trip": d.Day.Trip != nil,
			"drawdown": d.Drawdown != nil, "peak": !d.Peak.IsZero(),
		} {
			if isLeft != strings.Contains(c.left, name) {
				t.Errorf("%+v: the %s is left: %v", c, name, isLeft)
			}
		}
	}
}

func TestAnActionThatIsNotDueIsRejected(t *testing.T) {
	d, spot := newHolder(t, "2"), newDesk(t)
	d.opensAt(tuesdayOpen, "50", splitAt(tuesdayOpen, "2", "1"))
	spot.orders("buy 1")
	next := tuesdayOpen.Add(day)
	for _, split := range []account.Split{
		{Symbol: acme, Time: tuesdayOpen, Ratio: ratio("2", "1")},
		{Symbol: acme, Time: next, Ratio: ratio("0", "1")}, {Symbol: acme, Time: next, Ratio: ratio("1", "0")},
	} {
		d.rejects(split, "it is no split")
	}
	spot.rejects(account.Split{Symbol: sol, Time: next, Ratio: ratio("2", "1")}, "it is no split")

	d.rejects(account.Dividend{Symbol: acme, Time: next}, "it is no dividend")
	d.rejects(account.Dividend{Symbol: acme, Time: mondayClose, Rate: n("1")}, "it is no dividend")
	spot.rejects(account.Dividend{Symbol: sol, Time: next, Rate: n("1")}, "it is no dividend")
}
