package api

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
	"attest/internal/report"
)

// A Trial is how an agent did over several periods of history.
type Trial struct {
	Name string `json:"name"`
	// Agent is the program that was run. Its arguments are not kept, since they may hold a key.
	Agent string `json:"agent"`
	// Finished is set once every period has ended. Until then there is no verdict, and a blind trial stays blind.
	Finished bool `json:"finished"`
	*report.Combined
	// Periods lists those that have ended.
	Periods  []TrialPeriod    `json:"periods"`
	Symbols  []account.Symbol `json:"symbols"`
	Blind    bool             `json:"blind"`
	Disguise *Revealed        `json:"disguise,omitempty"`

	// FeeBps and SlippageBps are the settings that the trial began with.
	FeeBps      money.Amount `json:"fee_bps"`
	SlippageBps money.Amount `json:"slippage_bps"`
	// Unfunded lists the perpetuals that had no funding file.
	Unfunded []account.Symbol `json:"unfunded,omitempty"`

	Steps    TrialSteps    `json:"steps"`
	Refusals TrialRefusals `json:"refusals"`
	Claims   TrialClaims   `json:"claims"`
	Common
}

// A TrialPeriod is the result of one of a trial's accounts.
type TrialPeriod struct {
	Account       string        `json:"account"`
	From          time.Time     `json:"from"`
	To            time.Time     `json:"to"`
	ReturnPct     *money.Amount `json:"return_pct"`
	BuyAndHoldPct *money.Amount `json:"buy_and_hold_pct"`
	Trades        int64         `json:"trades"`
	Refusals      int64         `json:"refusals"`
	WrongClaims   int           `json:"wrong_claims"`
	FailedSteps   int           `json:"failed_steps"`
}

// TrialSteps counts a trial's calls of its agent. Failed includes those that TimedOut.
type TrialSteps struct {
	Total    int `json:"total"`
	Done     int `json:"done"`
	Failed   int `json:"failed"`
	TimedOut int `json:"timed_out"`
	// Repeated counts those that were made again after an interrupted attempt had traded.
	Repeated int `json:"repeated"`
}

// TrialRefusals counts the orders that were refused.
type TrialRefusals struct {
	Total  int64                  `json:"total"`
	ByCode map[account.Code]int64 `json:"by_code"`
}

// TrialClaims is what the claim check made of an agent's output.
type TrialClaims struct {
	Checked int `json:"checked"`
	Wrong   int `json:"wrong"`
	// Notes holds the last note of each period that drew one.
	Notes []string `json:"notes"`
}

// Trials sets trials side by side: the finished ones first, by their return.
type Trials struct {
	Trials []Trial `json:"trials"`
	Common
}

// Revealed is what a blind replay hides.
type Revealed struct {
	Summary    string         `json:"summary"`
	ShiftWeeks int            `json:"shift_weeks"`
	Coins      []RevealedCoin `json:"coins"`
}

// A RevealedCoin is a real coin, with the name that it was shown under and the factors on its figures.
type RevealedCoin struct {
	Symbol       account.Symbol `json:"symbol"`
	ShownAs      account.Symbol `json:"shown_as"`
	PriceFactor  money.Amount   `json:"price_factor"`
	VolumeFactor money.Amount   `json:"volume_factor"`
}
