package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/replay"
)

// CheckReplay refuses an account that is no replay of its own, but a live one or a period of a trial.
func (s *Service) CheckReplay(ctx context.Context, name string) (account.Replay, *account.Refusal, error) {
	store, err := s.Ledger(ctx)
	if err != nil {
		return account.Replay{}, nil, err
	}
	snapshot, _, err := store.AsStored(ctx, name)
	switch {
	case errors.Is(err, ledger.ErrNoAccount):
		return account.Replay{}, account.Refuse(account.UnknownAccount,
			"There is no account named %.70q. `attest accounts` lists them.", name), nil
	case err != nil:
		return account.Replay{}, nil, err
	case snapshot.State.Replay == nil:
		return account.Replay{}, account.Refuse(account.NotReplay, "%s trades on live prices, and this is only for "+
			"a replay account. To start it afresh, use `attest reset`.", name), nil
	}
	trials, err := store.Trials(ctx)
	for _, trial := range trials {
		if _, isPeriod := trial.Progress[name]; isPeriod {
			return account.Replay{}, account.Refuse(account.InvalidArgument, "%s is a period of the trial %[2]s. "+
				"Use `attest trial %[2]s` or `attest trials delete %[2]s`.", name, trial.Name), nil
		}
	}
	return *snapshot.State.Replay, nil, err
}

// DeleteReplay removes an account that has passed CheckReplay.
func (s *Service) DeleteReplay(ctx context.Context, name string) (*api.Done, error) {
	store, err := s.Ledger(ctx)
	if err != nil {
		return nil, err
	}
	result := done("Deleted the replay account %s.", name)
	result.Warnings = []string{}
	return result, store.DeleteReplay(ctx, name)
}

// Reveal tells the owner what a blind replay hides.
func (s *Service) Reveal(ctx context.Context, r account.Replay) (*api.Revealed, error) {
	store, err := s.Ledger(ctx)
	if err != nil {
		return nil, err
	}
	disguise, _, err := replay.DisguiseOf(ctx, store, r.Recording)
	result := &api.Revealed{ShiftWeeks: disguise.Weeks, Coins: []api.RevealedCoin{}}
	for _, shown := range slices.Sorted(maps.Keys(disguise.Coins)) {
		mask := disguise.Coins[shown]
		result.Coins = append(result.Coins, api.RevealedCoin{
			Symbol: mask.Real, ShownAs: shown, PriceFactor: mask.Price.Amount(), VolumeFactor: mask.Volume.Amount(),
		})
	}
	result.Summary = fmt.Sprintf("The dates are %d weeks later than the real ones: the end, %s, is really %s.",
		disguise.Weeks, market.Stamp(r.End), market.Stamp(r.End.Add(-disguise.Shift())))
	return result, err
}
