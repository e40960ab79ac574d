package service

import (
	"context"
	"fmt"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/claims"
	"attest/internal/desk"
	"attest/internal/session"
)

func checkClaims(ctx context.Context, c call) (reply, error) {
	scope, explain := readScope(c.args), c.args.Flag("explain")
	var own []account.Symbol
	if c.args.Market() == account.Stocks {
		var err error
		if own, err = c.desk.OwnStocks(ctx); err != nil {
			return reply{}, err
		}
	}
	found, err := findClaims(c.args.Verbatim("earlier"), c.args.Verbatim("reply"), c.args.Market(), own)
	if err != nil {
		c.args.Fail("Nothing was checked: %v.", err)
	}
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	report, books, err := c.desk.Judge(ctx, found, own, scope)

	result := &api.Checked{Claims: []api.Claim{}, Notes: report.Notes}
	for _, claim := range report.Claims {
		if claim.MidTurn {
			continue // Its offsets are not in the reply.
		}
		if claim.Field != "" {
			result.Claims = append(result.Claims, describeClaim(claim, explain))
		} else if explain {
			result.Skipped = append(result.Skipped, describeClaim(claim, explain))
		}
	}
	result.Common = summarize("Figures checked: %d; wrong: %d.", report.Checked, len(report.Wrong))
	var warnings []string
	if len(found) >= claims.MaxFigures {
		warnings = []string{fmt.Sprintf("Only the reply's first %d figures were checked.", claims.MaxFigures)}
	}
	return reply{result, books, warnings}, err
}

// findClaims reads each text by itself, so that a heading in one does not govern the other.
func findClaims(earlier, reply string, market account.Market, own []account.Symbol) ([]claims.Claim, error) {
	first, err := claims.Find(earlier, market, own...)
	if err != nil {
		return nil, err
	}
	for i := range first {
		first[i].MidTurn = true
	}
	last, err := claims.Find(reply, market, own...)
	return append(first, last...), err
}

func readScope(a *api.Arguments) desk.Scope {
	scope := desk.Scope{WholeAccount: a.Flag("whole_account")}
	if a.Has("seen") {
		seen, err := session.ParseSeen([]byte(a.Text("seen")))
		if err != nil {
			a.Fail("Nothing was checked: seen %v.", err)
		}
		scope.Seen = &seen
	}
	return scope
}

func describeClaim(claim claims.Claim, explain bool) api.Claim {
	shown := api.Claim{
		Field: claim.Field, Value: claim.Value, Start: claim.Start, End: claim.End,
		Verdict: claim.Verdict, Inferred: claim.Inferred,
	}
	if claim.Symbol != "" {
		shown.Symbol = new(claim.Symbol)
	}
	if explain {
		shown.Rule, shown.Why = claim.Rule, claim.Why
	}
	return shown
}
