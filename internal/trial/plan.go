package trial

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
	"attest/internal/replay/candlefile"
	"attest/internal/service"
)

// The limits on a trial.
const (
	MaxPeriods    = 500
	MaxCalls      = 1_000_000
	maxNameLength = 60
)

// What a new trial has unless the owner chooses. A step is never shorter than a candle.
const (
	DefaultPeriods = 8
	DefaultLength  = 14 * 24 * time.Hour
	DefaultStep    = 4 * time.Hour
)

// historyCandles come before the first period, if the files have room and a period is shorter.
const historyCandles = 100

// Choices are what the owner asked for. A zero value was not given.
type Choices struct {
	Files   []service.ReplayFile `json:"files"`
	Periods int                  `json:"periods"`
	Length  time.Duration        `json:"length"`
	Step    time.Duration        `json:"step"`
	Balance string               `json:"balance"`
	Blind   bool                 `json:"blind"`
}

// A plan is fixed when a trial begins. Its times are those that the agent sees.
type plan struct {
	Choices
	Replay  account.Replay `json:"replay"`
	Opening money.Amount   `json:"opening_balance"`
	Starts  []time.Time    `json:"starts"`
}

// A period is the span of one of a trial's accounts.
type period struct {
	account  string
	from, to time.Time
}

func (p plan) periods(trial string) (all []period) {
	for i, start := range p.Starts {
		all = append(all, period{accountName(trial, i, p.Periods), start, start.Add(p.Length)})
	}
	return all
}

// accountName pads the number, so that a list by name is in order of time.
func accountName(trial string, index, count int) string {
	return fmt.Sprintf("%s-%0*d", trial, len(strconv.Itoa(count)), index+1)
}

// stepsEach counts a shorter last step too.
func (p plan) stepsEach() int { return int((p.Length + p.Step - 1) / p.Step) }

func refuse(format string, args ...any) error {
	return Refused{account.Refuse(account.InvalidArgument, format, args...)}
}

// newPlan spreads the periods evenly over the time for which every coin has candles.
func newPlan(c Choices, r service.Recording) (plan, error) {
	interval := r.Interval()
	c.Step = cmp.Or(c.Step, (DefaultStep+interval-1)/interval*interval)
	p := plan{Choices: c, Replay: r.Replay, Opening: r.Balance}
	first, last := r.First, r.End
	for _, covered := range r.Periods {
		first, last = market.Latest(first, covered.From), market.Earliest(last, covered.To)
	}
	span, count := max(0, last.Sub(first)), time.Duration(c.Periods)
	switch {
	case c.Step%interval != 0 || c.Length%interval != 0:
		return p, refuse("The candles are %s long, so --step and --length must be multiples of that.",
			candlefile.Span(interval))
	case c.Step > c.Length:
		return p, refuse("--step is longer than --length.")
	case span/count < c.Length:
		return p, refuse("%d periods of %s do not fit. Every coin has prices for %s, which holds %d of them. "+
			"Choose fewer or shorter periods, or add candles.",
			c.Periods, candlefile.Span(c.Length), candlefile.Span(span), span/c.Length)
	case c.Periods*p.stepsEach() > MaxCalls:
		return p, refuse("That would be %d calls, and the limit is %d. Choose a longer --step.",
			c.Periods*p.stepsEach(), MaxCalls)
	}
	spare := span - count*c.Length
	history := min(spare, max(c.Length, historyCandles*interval))
	spareCandles := int64((spare - history) / interval)
	for i := range int64(c.Periods) {
		skipped := spareCandles // A single period is the latest one.
		if c.Periods > 1 {
			skipped = spareCandles * i / int64(c.Periods-1)
		}
		p.Starts = append(p.Starts, first.Add(history+time.Duration(i)*c.Length+time.Duration(skipped)*interval))
	}
	return p, nil
}

// differences names the flags that were given, and are not those that the trial began with.
func (c Choices) differences(p plan) (flags []string) {
	byName := func(a, b service.ReplayFile) int { return strings.Compare(a.Coin+a.Path, b.Coin+b.Path) }
	sorted := func(files []service.ReplayFile) []service.ReplayFile {
		return slices.SortedFunc(slices.Values(files), byName)
	}
	balance, _ := money.ParseTyped(c.Balance) // What is no amount differs from any.
	for flag, differs := range map[string]bool{
		"--replay":  c.Files != nil && !slices.Equal(sorted(c.Files), sorted(p.Files)),
		"--periods": c.Periods != 0 && c.Periods != p.Periods,
		"--length":  c.Length != 0 && c.Length != p.Length,
		"--step":    c.Step != 0 && c.Step != p.Step,
		"--balance": c.Balance != "" && !balance.Equal(p.Opening),
		"--blind":   c.Blind && !p.Blind,
	} {
		if differs {
			flags = append(flags, flag)
		}
	}
	slices.Sort(flags)
	return flags
}
