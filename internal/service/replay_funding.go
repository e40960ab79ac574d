package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/replay"
)

// WarnOfFunding names the perpetuals that have no funding file, or whose files do not cover a period.
func (r Recording) WarnOfFunding(
	ctx context.Context, books *ledger.Ledger, within replay.Period,
) (warnings []string, _ error) {
	if r.Market() != account.Perps {
		return nil, nil
	}
	if r.Unfunded != nil {
		warnings = append(warnings, tellUnfunded(r.Unfunded)+" To have it paid, add --funding COIN=FILE.")
	}
	feed := replay.Feed{Ledger: books, Replay: r.Replay, Now: r.End}
	for _, symbol := range r.Symbols {
		gaps, err := feed.FundingGaps(ctx, symbol, within.Clip(r.Periods[symbol]))
		if err != nil {
			return nil, err
		} else if gaps == nil {
			continue
		}
		warning := fmt.Sprintf("The funding of %s has no rate between %s and %s, so none is paid then.",
			symbol.Coin(), market.Stamp(gaps[0].From), market.Stamp(gaps[0].To))
		if len(gaps) > 1 {
			warning += fmt.Sprintf(" That is the first of %d such gaps.", len(gaps))
		}
		warnings = append(warnings, warning)
	}
	return warnings, nil
}

func tellUnfunded(symbols []account.Symbol) string {
	return fmt.Sprintf("This replay has no funding file for %s, so funding is zero there.",
		strings.Join(account.Coins(symbols), ", "))
}

// warnOfUnfunded reminds of a missing funding file in the results whose figures it flatters or harms.
func warnOfUnfunded(s account.State, result api.Result) []string {
	if s.Replay == nil {
		return nil
	}
	matters := func(account.Symbol) bool { return false }
	isHeld := func(symbol account.Symbol) bool { return !s.Positions[symbol].Quantity.IsZero() }
	switch r := result.(type) {
	case *api.OrderResult:
		matters = func(symbol account.Symbol) bool { return symbol == r.Symbol && opens(r.Order) }
	case *api.Portfolio, *api.PnL:
		matters = isHeld
	case *api.Report:
		matters = func(account.Symbol) bool { return true }
	}
	symbols := slices.DeleteFunc(slices.Clone(s.Replay.Unfunded), func(s account.Symbol) bool { return !matters(s) })
	if len(symbols) == 0 {
		return nil
	}
	return []string{tellUnfunded(symbols)}
}

// opens reports an order that opens a position or adds to one, or that would.
func opens(o api.Order) bool {
	return o.LiquidationPrice != nil && o.Quantity != nil && o.Closed.Below(*o.Quantity) && !o.ReduceOnly
}
