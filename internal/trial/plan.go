package trial

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/money"
	"attest/internal/replay"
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

// Choices are what the owner asked for. A zero value was not given.
type Choices struct {
	Files   []service.ReplayFile `json:"files"`
	Funding []service.ReplayFile `json:"funding,omitempty"`
	Market  string               `json:"market,omitempty"`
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
	// FeeBps and SlippageBps are the settings that the trial began with.
	FeeBps      money.Amount `json:"fee_bps"`
	SlippageBps money.Amount `json:"slippage_bps"`
	Starts      []time.Time  `json:"starts"`
	// Ends and Calls are set for stocks, whose calendar makes the periods differ.
	Ends  []time.Time `json:"ends,omitempty"`
	Calls int         `json:"calls,omitempty"`
}

// A period is the span of one of a trial's accounts.
type period struct {
	account  string
	from, to time.Time
}

func (p plan) periods(trial string) (all []period) {
	for i, start := range p.Starts {
		end := start.Add(p.Length)
		if i < len(p.Ends) {
			end = p.Ends[i]
		}
		all = append(all, period{accountName(trial, i, p.Periods), start, end})
	}
	return all
}

// accountName pads the number, so that a list by name is in order of time.
func accountName(trial string, index, count int) string {
	return fmt.Sprintf("%s-%0*d", trial, len(strconv.Itoa(count)), index+1)
}

// stepsEach counts the steps of a period, of which the last may be shorter.
func (p plan) stepsEach() int { return int((p.Length + p.Step - 1) / p.Step) }

// newPlan spreads the periods evenly over the time in which every coin has candles.
func newPlan(c Choices, r service.Recording, gaps []replay.Period) (plan, error) {
	interval := r.Interval()
	c.Step = cmp.Or(c.Step, (DefaultStep+interval-1)/interval*interval)
	p := plan{Choices: c, Replay: r.Replay, Opening: r.Balance}
	if r.Market() == account.Stocks {
		return p.onSessions(r, gaps)
	}
	stretches := stretchesOf(r, gaps)
	switch room := roomIn(stretches, c.Length); {
	case c.Step%interval != 0 || c.Length%interval != 0:
		return p, refuse("The candles are %s long, so --step and --length must be multiples of that.",
			candlefile.Span(interval))
	case c.Step > c.Length:
		return p, refuse("--step is longer than --length.")
	case room < c.Periods:
		return p, refuse("%d periods of %s do not fit. The time in which every coin has prices holds %d of them. "+
			"Choose fewer or shorter periods, or add candles.", c.Periods, candlefile.Span(c.Length), room)
	case c.Periods*p.stepsEach() > MaxCalls:
		return p, refuse("That would be %d calls, and the limit is %d. Choose a longer --step.",
			c.Periods*p.stepsEach(), MaxCalls)
	}
	p.Starts = spread(stretches, c.Periods, c.Length, interval, historyCandles*interval)
	return p, nil
}

// differences names the flags that were given, and are not those that the trial began with.
func (c Choices) differences(p plan) (flags []string) {
	balance, _ := money.ParseTyped(c.Balance) // What is no amount differs from any.
	for flag, differs := range map[string]bool{
		"--replay":  c.Files != nil && !slices.Equal(namesOf(c.Files), namesOf(p.Files)),
		"--funding": c.Funding != nil && !slices.Equal(namesOf(c.Funding), namesOf(p.Funding)),
		"--market":  c.Market != "" && !strings.EqualFold(c.Market, string(p.Replay.Market())),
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

// namesOf lists files so that neither their order nor the case of their coins counts.
func namesOf(files []service.ReplayFile) (names []string) {
	for _, file := range files {
		names = append(names, strings.ToUpper(file.Coin)+"="+file.Path)
	}
	slices.Sort(names)
	return names
}
