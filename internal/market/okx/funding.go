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
	schedule.Following, _ = rest.Time(row.Following)
	schedule.Last, _ = rest.Time(row.Last)
	if rate, err := money.Parse(row.LastRate); err == nil && row.LastState == "settled" {
		schedule.LastRate = &rate
	}
	return schedule, nil
}

// Funding is filled from the newest end, like a page of candles.
func (s swaps) Funding(ctx context.Context, symbol account.Symbol, from, to time.Time) (market.FundingBatch, error) {
	rows, _, err := list[struct {
		Stamp string `json:"fundingTime"`
		Rate  string `json:"realizedRate"`
	}](ctx, s.client, "/public/funding-rate-history", url.Values{
		"instId": {pairID(symbol)}, "limit": {"400"},
		"before": {rest.Millis(from.Add(-time.Millisecond))}, "after": {rest.Millis(to)},
	})
	if err != nil {
		return market.FundingBatch{}, err
	}
	batch := market.FundingBatch{Start: to, End: to}
	for _, row := range rows {
		rate, err := readRate(row.Stamp, cmp.Or(row.Rate, "0"))
		if err != nil {
			return market.FundingBatch{}, err
		}
		if batch.Start = market.Earliest(batch.Start, rate.Time); row.Rate != "" { // else it is still being settled
			batch.Rates = append(batch.Rates, rate)
		}
	}
	if len(rows) == 0 {
		batch.Start = from
	}
	return batch, nil
}

func readRate(stamp, rate string) (account.FundingRate, error) {
	at, stampErr := rest.Time(stamp)
	amount, rateErr := rest.Amount(rate)
	return account.FundingRate{Time: at, Rate: amount}, cmp.Or(stampErr, rateErr)
}
