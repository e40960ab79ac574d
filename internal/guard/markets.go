package guard

import (
	"context"

	"attest/internal/account"
	"attest/internal/api"
)

// wrongMarket says why a call is blocked on an account of another market than its own.
func wrongMarket(own account.Market) string {
	if own == account.Perps {
		return "This call is for perpetuals, and the paper account is a spot account. " + account.HowToGetPerps
	}
	return "This call is for spot, and the paper account trades only perpetuals, where a sell could open a short. " +
		"Use the broker's tool for USDT perpetuals if it is offered, or attest's own tools."
}

// whyBlocked adds to a blocked call's reason that mending the call would not help, if that is known.
func whyBlocked(ctx context.Context, caller api.Caller, who api.Request, decision Decision) string {
	if decision.Market == account.Perps && api.MarketOf(ctx, caller, who) == account.Spot {
		return decision.Reason + " " + decision.WrongMarket
	}
	return decision.Reason
}
