package service

import (
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/api"
)

// readMarket lets a download name another market than its account's, since prices belong to no account.
func readMarket(args *api.Arguments) {
	switch name := account.Market(args.Text("market")); name {
	case "":
	case account.Perps:
		args.Market = func() account.Market { return name }
	default:
		args.Fail("market can only be %s. Leave it out for the account's own.", account.Perps)
	}
}

func (q candleRequest) refuseFunding() *account.Refusal {
	switch {
	case !q.wantsFunding:
		return nil
	case q.replay != nil:
		return account.Refuse(account.InvalidArgument, "A replay has no funding to download. Use a live account.")
	case q.symbol.Market() != account.Perps:
		return account.Refuse(account.InvalidArgument, "Only a perpetual has funding. Give market as perps.")
	case !q.listsSources && (q.source == "" || q.from.IsZero()):
		return account.Refuse(account.InvalidArgument, "funding needs source and from.")
	}
	return nil
}

// fundingPage answers with one page of the rates that were settled in [from, to), in place of candles.
func (q candleRequest) fundingPage(ctx context.Context, to time.Time) (*api.Candles, error) {
	rates, next, err := q.history.Funding(ctx, q.symbol, q.from, to)
	if err != nil {
		return nil, err
	}
	result := q.emptyResult()
	result.Source, result.Funding, result.Next = q.source, rates, next
	result.Common = summarize("Funding rates of %s: %d.", q.symbol.Coin(), len(rates))
	return result, nil
}
