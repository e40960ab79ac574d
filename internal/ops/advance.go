package ops

import (
	"cmp"
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
)

// MaxAdvance is the longest step of a replay's clock.
const MaxAdvance = 36_500 * 24 * time.Hour

// Advanced is the answer of advance_time and advance.
type Advanced struct {
	// Status is "done", or "unchanged" if the replay had already finished.
	Status string `json:"status"`
	// Orders are those that filled, were cancelled or were placed as exits on the way.
	Orders []Order `json:"orders"`
	Common
}

func advanceTime() Operation {
	return Operation{
		Name: "advance_time", Role: Agent, Tool: true, Writes: true,
		Description: "Move the clock of a replay (backtest) account forward. Use it to wait, skip ahead or go to the next candle. " +
			"Open orders settle on the way, and the clock never goes back. It works only where the owner has allowed it, never on live prices.",
		Params: []Param{{Name: "minutes", Type: Integer, Required: true, Description: "How far to go: 60 is an hour, 1440 a day."}},
		run:    advanceBy("minutes", time.Minute, Agent),
	}
}

func advance() Operation {
	return Operation{
		Name: "advance", Role: Owner, Writes: true, Description: "Move the clock of a replay account forward.",
		Params: []Param{{Name: "seconds", Type: Integer, Required: true, Description: "How far to go."}},
		run:    advanceBy("seconds", time.Second, Owner),
	}
}

func advanceBy(param string, unit time.Duration, role Role) func(context.Context, *call) (Result, error) {
	return func(ctx context.Context, c *call) (Result, error) {
		step := time.Duration(c.args.count(param, 0, int64(MaxAdvance/unit))) * unit
		refusal := cmp.Or(c.refuseBrokenConfig(), c.args.refusal)
		if refusal != nil {
			return Reject(refusal), nil
		}
		var before ledger.Snapshot
		err := c.broker.Update(ctx, func(tx *ledger.Tx) error {
			before, refusal = tx.Snapshot, refuseAdvance(tx.State.Replay, role)
			if refusal == nil {
				tx.SetClock(tx.Now.Add(min(step, tx.State.Replay.End.Sub(tx.Now))))
			}
			return nil
		})
		if err != nil {
			return nil, err
		} else if refusal != nil {
			return Reject(refusal), nil
		}
		// Equity is not measured: that can trip the kill switch, and many short
		// steps must leave the books of one long one.
		if err := c.broker.CatchUp(ctx); err != nil {
			return nil, err
		}
		c.broker.Triggered = nil // The result lists them.
		return c.advancedSince(ctx, before)
	}
}

func refuseAdvance(r *account.Replay, role Role) *account.Refusal {
	switch {
	case r == nil:
		return account.Refuse(account.NotReplay, "This account trades on live prices, so its clock is the real one and cannot be moved. Only a replay account's can.")
	case role != Owner && !r.AgentClock:
		return account.Refuse(account.ClockLocked, "Only the owner moves the clock of this replay account. Finish what you want to do at the present time, and say so.")
	}
	return nil
}

func (c *call) advancedSince(ctx context.Context, before ledger.Snapshot) (Result, error) {
	result := &Advanced{Status: "done", Orders: []Order{}}
	err := c.broker.View(ctx, func(tx *ledger.Tx) error {
		for seq := before.State.Seq + 1; seq <= tx.State.Seq; seq++ {
			entry, err := tx.Entry(seq)
			if err != nil {
				return err
			}
			if order, ok := entry.AsOrder(); ok {
				result.Orders = append(result.Orders, describeOrder(order))
			}
		}
		return nil
	})
	now, state := c.broker.Now, c.broker.Seen.State
	summary := "The clock is now at " + now.Format(time.RFC3339)
	if now.Equal(before.Notes.Clock) {
		result.Status, summary = "unchanged", "The clock stays at "+now.Format(time.RFC3339)
	}
	if !now.Before(state.Replay.End) {
		summary += ", where the replay ends"
	}
	result.Common = summarize("%s; orders filled on the way: %d, open now: %d.", summary, state.Buys+state.Sells-before.State.Buys-before.State.Sells, len(state.Open))
	return result, err
}
