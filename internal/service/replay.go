package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/api"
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
func (s *Service) CreateReplay(ctx context.Context, spec NewReplay) (*api.Done, *api.Rejection, error) {
	store, err := s.Ledger(ctx)
	if err != nil {
		return nil, nil, err
	}
	c := s.newCall(store, s.Settings(spec.Name), api.Request{Account: spec.Name})
	// The name and the balance are checked as those of any new account are.
	op, _ := api.Lookup("create_account")
	c.args, _ = op.Read(c.request.With(op.Name, api.Args{"name": spec.Name, "balance": spec.Balance}).Arguments)
	r, err := c.createReplay(ctx, spec)
	if rejection, _ := r.result.(*api.Rejection); rejection != nil || err != nil {
		return nil, rejection, err
	}
	c.annotate(ctx, r)
	return r.result.(*api.Done), nil, nil
}

func (c call) createReplay(ctx context.Context, spec NewReplay) (reply, error) {
	c.args.Refuse(checkAccountName(spec.Name, account.InvalidArgument))
	files := readReplayFiles(c.args, spec.Files)
	balance, refusal := c.startingBalance("balance", c.desk.Settings)
	if refusal != nil {
		return rejected(refusal), nil
	}
	// A name that is taken should not cost a whole import.
	if !c.desk.ReadIfOpen(ctx).IsZero() {
		return rejected(refuseTakenName(spec.Name)), nil
	}
	store := c.desk.Ledger
	recording, err := replay.Import(ctx, store, files, spec.Progress)
	if bad, ok := errors.AsType[*candlefile.Error](err); ok {
		return rejected(account.Refuse(account.BadFile, "%v. No account was opened.", bad)), nil
	} else if err != nil {
		return reply{}, err
	}
	discard := func() error { return store.DropUnclaimed(context.WithoutCancel(ctx), recording.Recording) }

	recording.AgentClock = spec.AgentClock
	start := cmp.Or(spec.From, recording.First.Add(recording.Interval()))
	if start.Before(recording.First) || !start.Before(recording.End) {
		return rejected(account.Refuse(account.InvalidArgument, "The clock cannot start at %s: "+
			"the candles run from %s to %s. Choose a time between those. No account was opened.",
			stamp(start), stamp(recording.First), stamp(recording.End))), discard()
	}
	switch err := store.CreateReplay(ctx, spec.Name, balance, recording.Replay, start); {
	case errors.Is(err, ledger.ErrAccountExists):
		return rejected(refuseTakenName(spec.Name)), discard()
	case err != nil:
		return reply{}, errors.Join(err, discard())
	}
	result := done("Opened replay account %s with %s %s, on %d candles of %s from %s to %s.",
		spec.Name, balance.Cents(), account.Spot.Currency(), recording.Candles,
		candlefile.Span(recording.Interval()), stamp(recording.First), stamp(recording.End))
	return reply{result: result, warnings: slices.Concat(recording.Warnings, warnShortCoins(recording, start))}, nil
}

func readReplayFiles(a *api.Arguments, given []ReplayFile) (files []replay.File) {
	if len(given) == 0 || len(given) > maxReplayFiles {
		a.Fail("A replay account takes from 1 to %d files of candles.", maxReplayFiles)
	}
	for _, file := range given {
		files = append(files, replay.File{Symbol: a.ParseSymbol(file.Coin), Path: file.Path})
	}
	return files
}

// warnShortCoins names the coins whose candles do not span the whole replay.
func warnShortCoins(recording replay.Imported, start time.Time) (warnings []string) {
	for _, symbol := range recording.Symbols {
		period := recording.Periods[symbol]
		if start.Before(period.From) {
			warnings = append(warnings, fmt.Sprintf("%s has no price until its first candle closes, at %s.",
				symbol.Coin(), stamp(period.From)))
		}
		if period.To.Before(recording.End) {
			warnings = append(warnings, fmt.Sprintf("The candles of %s end at %s, before the replay does. "+
				"After that it cannot be sold, and equity is unknown while it is held.",
				symbol.Coin(), stamp(period.To)))
		}
	}
	return warnings
}
