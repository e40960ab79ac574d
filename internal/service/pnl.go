package service

import (
	"context"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/money"
)

func getPnL(ctx context.Context, c call) (reply, error) {
	priced, err := c.desk.SettleAndPrice(ctx)
	if err != nil {
		return reply{}, err
	}
	c.desk.NoteTold(ctx, priced)

	p, _ := c.performance(priced)
	result, currency := &api.PnL{Performance: p}, priced.State.Currency()
	if p.TotalPnL == nil {
		result.Common = summarize("Realized P&L is %s %s; the rest is unknown while a position has no live price.",
			p.RealizedPnL.Cents(), currency)
	} else {
		result.Common = summarize("Total P&L is %s %s (%s): realized P&L %s %s, unrealized P&L %s %s.",
			p.TotalPnL.Cents(), currency, p.ReturnPct.Percent(),
			p.RealizedPnL.Cents(), currency, p.UnrealizedPnL.Cents(), currency)
	}
	return reply{result, priced.Books, warnOfEquity(priced)}, nil
}

// warnOfEquity says what prices were lacking to value the account, now and at midnight.
func warnOfEquity(priced desk.Priced) []string {
	return append(warnUnquoted(priced.State.Unquoted(priced.Prices), priced.Prices), warnLateStart(priced.Books)...)
}

// performance returns a nil equity while a position has no price.
func (c call) performance(priced desk.Priced) (p api.Performance, equity *money.Amount) {
	s := priced.State
	day := s.TodayUnder(c.desk.Settings.Terms, priced.Now)
	p = api.Performance{
		AsOf: priced.Now, Run: s.Number, RealizedPnL: s.Realized, Fees: s.Fees,
		Trades: s.Buys + s.Sells, Buys: s.Buys, Sells: s.Sells,
		Today: api.Today{
			Date: day.Date, StartEquity: day.StartEquity, StartBasis: day.Basis, Resumes: day.Resumes,
			MaxLoss: c.desk.Settings.Terms.MaxDailyLoss,
		},
	}
	switch s.Market {
	case account.Perps:
		p.FundingPaid = &s.FundingPaid
	case account.Stocks:
		p.Dividends = &s.Dividends
	}
	value, unmarked := s.Value(priced.Prices.Marks())
	if unmarked != nil {
		return p, nil
	}
	p.UnrealizedPnL, p.TotalPnL = &value.Unrealized, &value.TotalPnL
	p.ReturnPct = new(account.Percent(value.TotalPnL, s.StartingBalance))
	if day.StartEquity != nil {
		p.Today.PnL = new(value.Equity.Sub(*day.StartEquity))
	}
	return p, &value.Equity
}
