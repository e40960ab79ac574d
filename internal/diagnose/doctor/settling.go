package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/service"
)

// maxProbedAccounts bounds the requests. The chosen account goes first, and then those furthest behind.
const maxProbedAccounts = 5

// examineSettling asks for the candles that each account's resting orders need next.
// That an account is behind is no fault, since any call catches up. That it cannot is.
func examineSettling(
	ctx context.Context, local *service.Service, accounts []ledger.Snapshot, chosen string,
) (findings []Finding) {
	// A replay has its candles, or was imported without them and says so in every answer.
	isIdle := func(a ledger.Snapshot) bool { return !a.State.NeedsSettling() || a.State.Replay != nil }
	waiting := slices.DeleteFunc(slices.Clone(accounts), isIdle)
	through := map[string]time.Time{}
	for _, a := range waiting {
		through[a.Name] = a.Progress().Through()
	}
	through[chosen] = time.Time{}
	slices.SortFunc(waiting, func(a, b ledger.Snapshot) int { return through[a.Name].Compare(through[b.Name]) })

	for _, a := range waiting[:min(len(waiting), maxProbedAccounts)] {
		books, err := local.ProbeSettling(ctx, a.Name)
		if err != nil {
			return append(findings, Finding{"settling", Problem, err.Error(), ""})
		}
		for _, lag := range books.Behind.Coins {
			findings = append(findings, Finding{
				"settling", Problem,
				fmt.Sprintf("account %s: %s stuck at %s (%s), so %s cannot be traded", a.Name,
					desk.NameOrders(books.State, lag.Symbol), lag.Through.Format(time.RFC3339), lag.Reason(),
					lag.Symbol.Coin()),
				howToSettle(a.Name, lag.Symbol),
			})
		}
	}
	return findings
}

func howToSettle(accountName string, symbol account.Symbol) string {
	cancel := fmt.Sprintf("run `attest cancel --all --symbol %s --account %s` at a terminal.",
		symbol.Coin(), accountName)
	switch symbol.Market() {
	case account.Perps:
		return "Only the venue that opened it will do. Check that perp_sources has it, and wait for it to answer."
	case account.Stocks:
		return "Check Alpaca's key, and wait for Alpaca to answer. If the stock is gone, " + cancel
	}
	return "If the source is down, wait or add another to sources. If the coin is gone, " + cancel
}
