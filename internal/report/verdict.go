package report

import (
	"fmt"
	"time"

	"attest/internal/money"
)

// Under either of these a result says little. They are rules of thumb, not a
// test of significance.
const (
	enoughTime   = 28 * day
	enoughTrades = 30
)

// An Outcome is how the account did against simply holding.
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
	Outcome  Outcome `json:"outcome"`
	Headline string  `json:"headline"`
	// Caution says how far the result can be trusted. It is empty if there is no result.
	Caution string `json:"caution,omitempty"`
}

func judge(r *Report) Verdict {
	length, coin := span(r.To.Sub(r.From)), r.Benchmark.Symbol.Coin()
	switch {
	case len(r.Coins) == 0:
		return Verdict{
			Outcome:  NoTrades,
			Headline: "Nothing was traded or held in this period, so there is nothing to judge.",
		}
	case r.ReturnPct == nil:
		return Verdict{Outcome: Unknown, Headline: "The result is unknown, because " + r.Unknown["return_pct"] + "."}
	case r.Benchmark.ReturnPct == nil:
		headline := fmt.Sprintf("The account %s in %s; what holding %s would have done is unknown.",
			moved(*r.ReturnPct), length, coin)
		return Verdict{Unknown, headline, caution(r)}
	}

	// The lead is that of the rounded figures, so that the sentence adds up.
	lead := r.ReturnPct.RoundNearest(2).Sub(r.Benchmark.ReturnPct.RoundNearest(2))
	outcome, standing := Level, "Level with"
	if lead.IsPositive() {
		outcome, standing = Ahead, lead.Fixed(2)+" points ahead of"
	} else if lead.IsNegative() {
		outcome, standing = Behind, lead.Abs().Fixed(2)+" points behind"
	}
	headline := fmt.Sprintf("%s simply holding: in %s the account %s, while %s %s.",
		standing, length, moved(*r.ReturnPct), coin, moved(*r.Benchmark.ReturnPct))
	return Verdict{outcome, headline, caution(r)}
}

func caution(r *Report) string {
	length := r.To.Sub(r.From)
	evidence := counted(r.ClosedTrades, "closed trade") + " in " + span(length)
	if length < enoughTime || r.ClosedTrades < enoughTrades {
		return "With " + evidence + ", it is too early to tell skill from luck."
	}
	return "That rests on " + evidence + ", and another market may treat the agent differently."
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
