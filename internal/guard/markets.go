package guard

import (
	"cmp"
	"context"
	"fmt"

	"attest/internal/account"
	"attest/internal/api"
)

// For returns the decision as it is for the account in who. It asks for the account's market only if that matters.
// If there is no answer, the decision stays that of a crypto account, which a stocks account refuses.
func (d Decision) For(ctx context.Context, caller api.Caller, who api.Request) Decision {
	if d.onStocks != nil && api.AwaitMarket(ctx, caller, who) == account.Stocks {
		return *d.onStocks
	}
	return d
}

// wrongMarket says why a call that is meant for one market is blocked on an account of another.
func wrongMarket(meant, actual account.Market) string {
	switch {
	case meant == account.Perps:
		return fmt.Sprintf("This call is for perpetuals, and the paper account is a %s account. %s",
			cmp.Or(actual, account.Spot), account.HowToGetPerps)
	case meant == account.Stocks:
		return "This call is for stocks, and the paper account trades crypto. " + account.HowToGetStocks
	case actual == account.Stocks:
		return "This call is for crypto, and the paper account trades US stocks, " +
			"where a coin's name can be a fund's. For crypto, the owner can open a spot account: " +
			"`attest accounts create NAME --market spot`."
	case actual == "":
		return "This call is for spot, and the paper account trades another market. Use attest's own tools."
	}
	return "This call is for spot, and the paper account trades only perpetuals, where a sell could open a short. " +
		"Use the broker's tool for USDT perpetuals if it is offered, or attest's own tools."
}

// whyWrongMarket is the reason for a call that the account's market has refused.
func whyWrongMarket(ctx context.Context, caller api.Caller, who api.Request, decision Decision) string {
	actual := api.MarketOf(ctx, caller, who)
	if decision.perpsArgument == "" {
		return wrongMarket(decision.Market, actual)
	}
	return fmt.Sprintf("The order cannot be simulated: a %s account takes no %.60q, and dropping it could change "+
		"what the order means. Only the owner can list it in the setting intercept_ignore. %s",
		cmp.Or(actual, account.Spot), decision.perpsArgument, account.HowToGetPerps)
}

// whyBlocked is the reason for a blocked call. If the call is for another market than the account's
// it says so, since mending the arguments would not help.
func whyBlocked(ctx context.Context, caller api.Caller, who api.Request, decision Decision) string {
	if decision.Market == "" {
		return decision.Reason
	}
	switch actual := api.MarketOf(ctx, caller, who); {
	case actual == "" || actual == decision.Market:
	case actual == account.Stocks || decision.Market == account.Stocks:
		return wrongMarket(decision.Market, actual)
	case decision.Market == account.Perps:
		return decision.Reason + " " + wrongMarket(decision.Market, actual)
	}
	return decision.Reason
}
