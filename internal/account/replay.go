package account

import "time"

// A Replay binds an account to recorded candles in place of the live market. It
// is set when the account opens and outlives a reset.
type Replay struct {
	// Recording names the stored candles.
	Recording       string   `json:"recording"`
	Symbols         []Symbol `json:"symbols"`
	IntervalSeconds int64    `json:"interval_seconds"`
	// Unfunded lists the perpetuals that came with no funding file, and so pay none.
	Unfunded []Symbol `json:"unfunded,omitempty"`
	// End is where the account's clock stops: at the latest, the close of the last candle.
	End time.Time `json:"end"`
	// AgentClock lets the agent move the clock, as the owner can.
	AgentClock bool `json:"agent_clock,omitempty"`
}

// Interval is the length of each candle.
func (r Replay) Interval() time.Duration { return time.Duration(r.IntervalSeconds) * time.Second }

// Market is that of the account, and of all its symbols.
func (r Replay) Market() Market {
	if len(r.Symbols) == 0 {
		return Spot
	}
	return r.Symbols[0].Market()
}

// Coins names the coins that have candles.
func (r Replay) Coins() []string { return Coins(r.Symbols) }

// CandleLength is that of the candles which settle the account.
func (s State) CandleLength() time.Duration {
	if s.Replay != nil {
		return s.Replay.Interval()
	}
	return time.Minute
}

// WhenToRetry words when to try again: as given for a live account, but waiting
// does not help a replay.
func (s State) WhenToRetry(live string) string {
	if s.Replay != nil {
		return "once the replay's clock has moved"
	}
	return live
}
