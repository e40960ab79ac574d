package api

import (
	"cmp"
	"context"
	"slices"
	"time"

	"attest/internal/account"
)

// marketWait keeps a ledger that is slow to answer from holding up a host's start, or a turn.
const marketWait = 2 * time.Second

// Offered returns the tools that are worth listing for an account, and the market that words them. If that
// cannot be found out it returns all of a spot account's, and calling one tells the model what is wrong.
func Offered(ctx context.Context, caller Caller, who Request) ([]Operation, account.Market) {
	names, _, err := Ask[ToolNames](ctx, caller, who.With("list_tools", nil))
	if names == nil || err != nil {
		return Tools(), account.Spot
	}
	isUseless := func(op Operation) bool { return !slices.Contains(names.Tools, op.Name) }
	return slices.DeleteFunc(ToolsOn(names.Market), isUseless), cmp.Or(names.Market, account.Spot)
}

// MarketOf returns the market of an account, or nothing if that cannot be found out soon. It is for
// wording alone, which is then a spot account's. A call is read by the market that the account really has.
func MarketOf(ctx context.Context, caller Caller, who Request) account.Market {
	ctx, cancel := context.WithTimeout(ctx, marketWait)
	defer cancel()
	return AwaitMarket(ctx, caller, who)
}

// AwaitMarket is MarketOf for a call that cannot go on without it, and so waits as long as that call would.
func AwaitMarket(ctx context.Context, caller Caller, who Request) account.Market {
	names, _, err := Ask[ToolNames](ctx, caller, who.With("list_tools", nil))
	if names == nil || err != nil {
		return ""
	}
	return cmp.Or(names.Market, account.Spot)
}
