package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/candlefile"
	"attest/internal/ledger"
	"attest/internal/market/replay"
)

const (
	// MaxAdvance is the longest step of a replay's clock.
	MaxAdvance     = 36_500 * 24 * time.Hour
	maxReplayFiles = 1000
)

// A ReplayFile is a file of candles, and its coin as the owner typed it.
type ReplayFile struct{ Coin, Path string }

// A NewReplay describes a replay account to open.
type NewReplay struct {
	// Balance is empty for the setting starting_balance.
	Name, Balance string
	Files         []ReplayFile
	// From is zero to start at the close of the first candle.
	From       time.Time
	AgentClock bool
	// Progress, if set, is told how far the import has come.
	Progress func(done, total int64)
}

// CreateReplay copies files of candles into the ledger and opens an account on
// them. It reads this machine's files, so it is no operation: a remote caller
// must not be able to name a path.
func (s *Service) CreateReplay(ctx context.Context, spec NewReplay) (*Done, *Rejection, error) {
	books, err := s.Ledger(ctx)
	if err != nil {
		return nil, nil, err
	}
	c := &call{service: s, broker: &broker.Broker{Ledger: books, Settings: s.Settings(spec.Name), Account: spec.Name}}
	op := createAccount()
	c.args, _ = readArguments(op, Request{}.With(op.Name, Args{"name": spec.Name, "balance": spec.Balance}).Arguments)
	result, refusal, err := c.createReplay(ctx, spec)
	if refusal != nil {
		return nil, Reject(refusal), err
	} else if err != nil {
		return nil, nil, err
	}
	c.annotate(ctx, result.Shared())
	return result, nil, nil
}

func (c *call) createReplay(ctx context.Context, spec NewReplay) (*Done, *account.Refusal, error) {
	c.args.refuse(checkAccountName(spec.Name, account.InvalidArgument))
	files := c.args.replayFiles(spec.Files)
	balance, refusal := c.startingBalance("balance", c.broker.Settings)
	if refusal != nil {
		return nil, refusal, nil
	}
	// A name that is taken should not cost a whole import.
	books := c.broker.Ledger
	if books.View(ctx, spec.Name, func(*ledger.Tx) error { return nil }) == nil {
		return nil, refuseTakenName(spec.Name), nil
	}
	recording, err := replay.Import(ctx, books, files, spec.Progress)
	if bad, ok := errors.AsType[*candlefile.Error](err); ok {
		return nil, account.Refuse(account.BadFile, "%v. No account was opened.", bad), nil
	} else if err != nil {
		return nil, nil, err
	}

	recording.AgentClock, c.warnings = spec.AgentClock, recording.Warnings
	start, refusal := c.replayStart(recording, spec.From)
	if refusal == nil {
		if err = books.CreateReplay(ctx, spec.Name, balance, recording.Replay, start); errors.Is(err, ledger.ErrAccountExists) {
			refusal, err = refuseTakenName(spec.Name), nil
		}
	}
	if refusal != nil || err != nil {
		return nil, refusal, errors.Join(err, books.DropUnclaimed(context.WithoutCancel(ctx), recording.Recording))
	}
	return done("Opened replay account %s with %s USDT, on %d candles of %s from %s to %s.", spec.Name, balance.Cents(), recording.Candles,
		candlefile.Span(recording.Interval()), recording.First.Format(time.RFC3339), recording.End.Format(time.RFC3339)), nil, nil
}

func (a *arguments) replayFiles(given []ReplayFile) (files []replay.File) {
	if len(given) == 0 || len(given) > maxReplayFiles {
		a.fail("A replay account takes from 1 to %d files of candles.", maxReplayFiles)
	}
	for _, file := range given {
		files = append(files, replay.File{Symbol: a.parseSymbol(file.Coin), Path: file.Path})
	}
	return files
}

func (c *call) replayStart(recording replay.Imported, from time.Time) (time.Time, *account.Refusal) {
	start := cmp.Or(from, recording.First.Add(recording.Interval()))
	if start.Before(recording.First) || !start.Before(recording.End) {
		return start, account.Refuse(account.InvalidArgument, "The clock cannot start at %s: the candles run from %s to %s. Choose a time between those. No account was opened.",
			start.Format(time.RFC3339), recording.First.Format(time.RFC3339), recording.End.Format(time.RFC3339))
	}
	for _, symbol := range recording.Symbols {
		period := recording.Periods[symbol]
		if start.Before(period.From) {
			c.warnings = append(c.warnings, fmt.Sprintf("%s has no price until its first candle closes, at %s.", symbol.Coin(), period.From.Format(time.RFC3339)))
		}
		if period.To.Before(recording.End) {
			c.warnings = append(c.warnings, fmt.Sprintf("The candles of %s end at %s, before the replay does. After that it cannot be sold, and equity is unknown while it is held.",
				symbol.Coin(), period.To.Format(time.RFC3339)))
		}
	}
	return start, nil
}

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
			if before, refusal = tx.Snapshot, refuseAdvance(tx.State.Replay, role); refusal == nil {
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

// replayMarket returns the market of a replay account as of its clock.
func (c *call) replayMarket(r account.Replay, now time.Time) broker.Market {
	return replay.Feed{Ledger: c.broker.Ledger, Replay: r, Now: now}
}
