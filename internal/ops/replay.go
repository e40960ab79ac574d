package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/replay"
	"attest/internal/replay/candlefile"
)

const maxReplayFiles = 1000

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
	c := s.newCall(books, s.Settings(spec.Name), Request{Account: spec.Name})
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
		return start, account.Refuse(account.InvalidArgument, "The clock cannot start at %s: the candles run from %s to %s. "+
			"Choose a time between those. No account was opened.",
			start.Format(time.RFC3339), recording.First.Format(time.RFC3339), recording.End.Format(time.RFC3339))
	}
	for _, symbol := range recording.Symbols {
		period := recording.Periods[symbol]
		if start.Before(period.From) {
			c.warnings = append(c.warnings, fmt.Sprintf("%s has no price until its first candle closes, at %s.", symbol.Coin(), period.From.Format(time.RFC3339)))
		}
		if period.To.Before(recording.End) {
			c.warnings = append(c.warnings, fmt.Sprintf("The candles of %s end at %s, before the replay does. "+
				"After that it cannot be sold, and equity is unknown while it is held.",
				symbol.Coin(), period.To.Format(time.RFC3339)))
		}
	}
	return start, nil
}
