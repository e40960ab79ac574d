package report

import (
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// shortRun is the time under which even an edge has met only one mood of the market.
const shortRun = 28 * day

// An Outcome is how the account did against holding the benchmark with all its money.
type Outcome string

// The outcomes. Level is a difference that rounds to 0.00 points.
const (
	Ahead    Outcome = "ahead"
	Behind   Outcome = "behind"
	Level    Outcome = "level"
	NoTrades Outcome = "no_trades"
	Unknown  Outcome = "unknown"
)

// A Verdict is the result in words.
type Verdict struct {
	Outcome  Outcome  `json:"outcome"`
	Evidence Evidence `json:"evidence"`
	// LuckP is the chance of timing the market this well by luck. It is nil if no test was made.
	LuckP *float64 `json:"luck_p"`
	// Compared is the number that LuckP allows for, and LuckPAlone what it was before. Among sets them.
	Compared   int      `json:"compared,omitempty"`
	LuckPAlone *float64 `json:"luck_p_alone,omitempty"`
	// Headline gives the evidence in its first sentence, and the figures in the second.
	Headline string `json:"headline"`
	// Caution says how far the result can be trusted. It is empty if there is no result.
	Caution string `json:"caution,omitempty"`
}

func judge(r *Report) Verdict {
	switch {
	case len(r.Coins) == 0:
		return untested(NoTrades, "Nothing was traded or held in this period, so there is nothing to judge.")
	case r.ReturnPct == nil:
		return untested(Unknown,
			"The result is unknown, because "+r.Unknown["return_pct"]+"."+r.liquidated().sentence())
	}
	var periods []timing
	hold, length := r.EquallyExposedHoldPct, r.To.Sub(r.From)
	if hold != nil {
		periods = []timing{r.timing}
	}
	v := weigh(periods, r.PositionChanges, hold != nil && r.ReturnPct.Above(*hold))
	v.Outcome = outcome(r.ReturnPct, r.Benchmark.ReturnPct)
	v.Headline += fmt.Sprintf(" In %s %s.", span(length), standing{
		returned: *r.ReturnPct, hold: hold, trades: r.Benchmark.Symbol.Market(),
		market: r.Benchmark.Symbol.Coin(), marketPct: r.Benchmark.ReturnPct, withDividends: r.paidHolders(),
	}) + r.liquidated().sentence()
	v.Caution = caution(v.Evidence, r.PositionChanges, length)
	return v
}

func untested(outcome Outcome, headline string) Verdict {
	return Verdict{Outcome: outcome, Evidence: TooLittle, Headline: headline}
}

func outcome(returned, held *money.Amount) Outcome {
	if returned == nil || held == nil {
		return Unknown
	}
	switch points := lead(*returned, *held); {
	case points.IsPositive():
		return Ahead
	case points.IsNegative():
		return Behind
	}
	return Level
}

// lead is that of the rounded figures, so that what a reader sees adds up.
func lead(returned, held money.Amount) money.Amount {
	return returned.RoundNearest(2).Sub(held.RoundNearest(2))
}

// A standing is the figures of a headline. Its lead is over the equally exposed hold,
// since an account that stays in cash is ahead of every falling market.
type standing struct {
	returned  money.Amount
	hold      *money.Amount
	trades    account.Market
	market    string
	marketPct *money.Amount
	// withDividends is set if marketPct includes any.
	withDividends bool
}

func (s standing) String() string {
	text := "the account " + moved(s.returned)
	if s.hold != nil {
		place, points := "level with", lead(s.returned, *s.hold)
		if points.IsPositive() {
			place = points.Fixed(2) + " points ahead of"
		} else if points.IsNegative() {
			place = points.Abs().Fixed(2) + " points behind"
		}
		held := "share in " + s.trades.Wording().Asset + "s"
		if s.trades == account.Perps {
			held = "net exposure"
		}
		text += ", " + place + " simply holding the same average " + held
	}
	if s.marketPct == nil {
		return text + "; what holding " + s.market + " would have done is unknown"
	}
	text += ", while " + s.market + " " + moved(*s.marketPct)
	if s.withDividends {
		text += ", dividends included"
	}
	return text
}

func caution(evidence Evidence, changes int64, length time.Duration) string {
	basis := "That rests on " + changesOfPosition(changes) + " in " + span(length)
	switch {
	case evidence == TooLittle:
		return "Gain or loss, it may be chance."
	case evidence == NoEdge:
		return basis + ", and a small edge can take longer to show."
	case length < shortRun:
		return basis + ", which is a short time: another market may treat the agent differently."
	}
	return basis + ", and another market may treat the agent differently."
}

func moved(pct money.Amount) string {
	pct = pct.RoundNearest(2)
	switch {
	case pct.IsPositive():
		return "gained " + pct.Percent()
	case pct.IsNegative():
		return "lost " + pct.Abs().Percent()
	}
	return "stayed flat"
}

func span(d time.Duration) string {
	switch {
	case d >= 2*day:
		return counted(int64(d/day), "day")
	case d >= 2*time.Hour:
		return counted(int64(d/time.Hour), "hour")
	case d >= time.Minute:
		return counted(int64(d/time.Minute), "minute")
	}
	return "under a minute"
}

func counted(n int64, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return money.Int(n).Grouped() + " " + noun + "s"
}
