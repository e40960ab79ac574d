package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"attest/internal/money"
)

// Combined is how one agent did over several periods. A percentage is the mean of the
// periods in which it is known, and nil if there are none.
type Combined struct {
	Verdict   Verdict       `json:"verdict"`
	ReturnPct *money.Amount `json:"return_pct"`
	// BuyAndHoldPct is that of each period's benchmark, so replays without BTC have one too.
	BuyAndHoldPct         *money.Amount `json:"buy_and_hold_pct"`
	EquallyExposedHoldPct *money.Amount `json:"equally_exposed_hold_pct"`
	AverageExposurePct    *money.Amount `json:"average_exposure_pct"`
	// MaxDrawdownPct is the worst period's.
	MaxDrawdownPct *money.Amount `json:"max_drawdown_pct"`

	Trades          int64        `json:"trades"`
	PositionChanges int64        `json:"position_changes"`
	Fees            money.Amount `json:"fees"`
	// FundingPaid and Liquidated are nil but for a perps account.
	FundingPaid *money.Amount `json:"funding_paid,omitempty"`
	*Liquidated
	// Dividends is nil but for a stocks account.
	Dividends *money.Amount `json:"dividends,omitempty"`
}

// Combine judges periods that do not overlap as one, from reports as Build returned them.
// The tests sum the periods, and shift or flip each by itself. Its words name no date and no coin.
func Combine(periods []*Report) Combined {
	c := Combined{
		ReturnPct: meanOf(periods, returnPct), BuyAndHoldPct: meanOf(periods, benchmarkPct),
		EquallyExposedHoldPct: meanOf(periods, equalHoldPct), AverageExposurePct: meanOf(periods, exposurePct),
	}
	for _, r := range periods {
		c.Trades, c.PositionChanges = c.Trades+r.Trades, c.PositionChanges+r.PositionChanges
		c.Fees = c.Fees.Add(r.Fees)
		if r.Perpetuals != nil {
			c.addPerpetuals(r.Perpetuals)
		}
		if r.Stocks != nil {
			c.Dividends = new(cmp.Or(c.Dividends, &money.Zero).Add(r.Dividends))
		}
		if r.MaxDrawdownPct != nil && (c.MaxDrawdownPct == nil || r.MaxDrawdownPct.Above(*c.MaxDrawdownPct)) {
			c.MaxDrawdownPct = r.MaxDrawdownPct
		}
	}
	c.Verdict = judgeTogether(periods, c)
	if c.Liquidated != nil {
		c.Verdict.Headline += c.sentence()
	}
	return c
}

func (c *Combined) addPerpetuals(p *Perpetuals) {
	if c.Liquidated == nil {
		c.FundingPaid, c.Liquidated = new(money.Zero), &Liquidated{}
	}
	*c.FundingPaid, *c.Liquidated = c.FundingPaid.Add(p.FundingPaid), c.plus(p.Liquidated)
}

func judgeTogether(periods []*Report, c Combined) Verdict {
	switch {
	case !slices.ContainsFunc(periods, func(r *Report) bool { return len(r.Coins) > 0 }):
		return untested(NoTrades, "Nothing was traded or held in any period, so there is nothing to judge.")
	case c.ReturnPct == nil:
		return untested(Unknown, "The result is unknown, because prices are missing in every period.")
	}

	tested := knowing(periods, equalHoldPct)
	var timings []timing
	var changes int64
	var length time.Duration
	for _, r := range tested {
		timings, changes, length = append(timings, r.timing), changes+r.PositionChanges, length+r.To.Sub(r.From)
	}
	if len(tested) == 0 {
		changes = c.PositionChanges
	}
	earned, held := meanOf(tested, returnPct), meanOf(tested, equalHoldPct)
	v := weigh(timings, changes, held != nil && earned.Above(*held))

	compared := knowing(periods, benchmarkPct)
	v.Outcome = outcome(meanOf(compared, returnPct), meanOf(compared, benchmarkPct))
	figures := standing{returned: *c.ReturnPct, trades: periods[0].Benchmark.Symbol.Market(), market: "the market"}
	figures.withDividends = slices.ContainsFunc(periods, (*Report).paidHolders)
	if len(compared) == len(knowing(periods, returnPct)) { // Two means can be set together only over the same periods.
		figures.marketPct = meanOf(compared, benchmarkPct)
	}
	if len(tested) == len(periods) {
		figures.hold = held
	}
	v.Headline += fmt.Sprintf(" On average over %s %s.", counted(int64(len(periods)), "period"), figures)
	v.Caution = caution(v.Evidence, changes, length)
	if left := int64(len(periods) - len(tested)); left > 0 {
		v.Caution += " The test leaves out " + counted(left, "period") + " with missing prices."
	}
	return v
}

func returnPct(r *Report) *money.Amount    { return r.ReturnPct }
func benchmarkPct(r *Report) *money.Amount { return r.Benchmark.ReturnPct }
func equalHoldPct(r *Report) *money.Amount { return r.EquallyExposedHoldPct }
func exposurePct(r *Report) *money.Amount  { return r.AverageExposurePct }

// knowing returns the periods in which both the return and another figure are known.
func knowing(periods []*Report, pct func(*Report) *money.Amount) []*Report {
	return slices.DeleteFunc(slices.Clone(periods), func(r *Report) bool { return r.ReturnPct == nil || pct(r) == nil })
}

func meanOf(periods []*Report, pct func(*Report) *money.Amount) *money.Amount {
	var sum money.Amount
	var count int64
	for _, r := range periods {
		if known := pct(r); known != nil {
			sum, count = sum.Add(*known), count+1
		}
	}
	if count == 0 {
		return nil
	}
	return new(sum.DivNearest(money.Int(count), ratioDecimals))
}

// BestFirst orders returns from the highest down, with one that is unknown last.
func BestFirst(a, b *money.Amount) int {
	switch {
	case a != nil && b != nil:
		return b.Cmp(*a)
	case a != nil:
		return -1
	case b != nil:
		return 1
	}
	return 0
}
