package service

import (
	"context"

	"attest/internal/api"
	"attest/internal/claims"
)

func checkClaims(ctx context.Context, c call) (reply, error) {
	wholeAccount := c.args.Flag("whole_account")
	found, err := claims.Find(c.args.Verbatim("reply"))
	if err != nil {
		c.args.Fail("Nothing was checked: %v.", err)
	}
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	report, books, err := c.desk.Judge(ctx, found, wholeAccount)

	result := &api.Checked{Claims: []api.Claim{}, Notes: report.Notes}
	for _, claim := range report.Claims {
		shown := api.Claim{
			Field: claim.Field, Value: claim.Value, Start: claim.Start, End: claim.End, Verdict: claim.Verdict,
		}
		if claim.Symbol != "" {
			shown.Symbol = &claim.Symbol
		}
		result.Claims = append(result.Claims, shown)
	}
	result.Common = summarize("Figures checked: %d; wrong: %d.", report.Checked, len(report.Wrong))
	return reply{result: result, books: books}, err
}
