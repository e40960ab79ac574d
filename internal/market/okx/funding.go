package okx

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
	"attest/internal/money"
)

func (s swaps) Schedule(ctx context.Context, symbol account.Symbol) (schedule market.Schedule, err error) {
	rows, err := get[struct {
		Rate      string `json:"fundingRate"`
		Next      string `json:"fundingTime"`
		Following string `json:"nextFundingTime"`
		Last      string `json:"prevFundingTime"`
		LastRate  string `json:"settFundingRate"`
		LastState string `json:"settState"`
	}](ctx, s.client, "/public/funding-rate", url.Values{"instId": {pairID(symbol)}})
	if err != nil {
		return schedule, err
	}
	row := rows[0]
	if schedule.Next, err = readRate(row.Next, row.Rate); err != nil {
		return schedule, err
	}
	// Older replies lack some of the rest.
	schedule.Following, _ = parseStamp(row.Following)
	schedule.Last, _ = parseStamp(row.Last)
	if rate, err := money.Parse(row.LastRate); err == nil && row.LastState == "settled" {
		schedule.LastRate = &rate
	}
	return schedule, nil
}

// Funding is filled from the newest end, like a page of candles.
func (s swaps) Funding(ctx context.Context, symbol account.Symbol, from, to time.Time) (market.FundingBatch, error) {
	var reply envelope[struct {
		Stamp string `json:"fundingTime"`
		Rate  string `json:"realizedRate"`
	}]
	err := s.Get(ctx, "/api/v5/public/funding-rate-history", url.Values{
		"instId": {pairID(symbol)}, "limit": {"400"},
		"before": {rest.Millis(from.Add(-time.Millisecond))}, "after": {rest.Millis(to)},
	}, &reply)
	if err != nil {
		return market.FundingBatch{}, err
	}
	if reply.Code != "0" || reply.Data == nil {
		return market.FundingBatch{}, rest.Malformed()
	}
	batch := market.FundingBatch{Start: to, End: to}
	for _, row := range reply.Data {
		rate, err := readRate(row.Stamp, cmp.Or(row.Rate, "0"))
		if err != nil {
			return market.FundingBatch{}, err
		}
		if batch.Start = market.Earliest(batch.Start, rate.Time); row.Rate != "" { // else it is still being settled
			batch.Rates = append(batch.Rates, rate)
		}
	}
	if len(reply.Data) == 0 {
		batch.Start = from
	}
	return batch, nil
}

func readRate(stamp, rate string) (account.FundingRate, error) {
	at, stampErr := parseStamp(stamp)
	amount, rateErr := rest.Amount(rate)
	return account.FundingRate{Time: at, Rate: amount}, cmp.Or(stampErr, rateErr)
}
