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

// Offered returns the tools that are worth listing for an account, as its market words them. If that
// cannot be found out it returns all of a spot account's, and calling one tells the model what is wrong.
func Offered(ctx context.Context, caller Caller, who Request) []Operation {
	names, _, err := Ask[ToolNames](ctx, caller, who.With("list_tools", nil))
	if names == nil || err != nil {
		return Tools()
	}
	return slices.DeleteFunc(ToolsOn(names.Market), func(op Operation) bool {
		return !slices.Contains(names.Tools, op.Name)
	})
}

// MarketToDescribe returns the market of an account, or spot if that cannot be found out soon. It is for
// wording alone: a call is read by the market that the account really has.
func MarketToDescribe(ctx context.Context, caller Caller, who Request) account.Market {
	ctx, cancel := context.WithTimeout(ctx, marketWait)
	defer cancel()
	names, _, err := Ask[ToolNames](ctx, caller, who.With("list_tools", nil))
	if names == nil || err != nil {
		return account.Spot
	}
	return cmp.Or(names.Market, account.Spot)
}
