package service

import (
	"context"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/guard"
)

func getPortfolio(ctx context.Context, c call) (reply, error) {
	priced, err := c.desk.SettleAndPrice(ctx)
	if err != nil {
		return reply{}, err
	}
	c.desk.NoteTold(ctx, priced)
	portfolio, guardWarnings, err := c.portfolio(ctx, priced)
	return reply{portfolio, priced.Books, slices.Concat(warnOfEquity(priced), guardWarnings)}, err
}

func (c call) portfolio(ctx context.Context, priced desk.Priced) (p *api.Portfolio, guardWarnings []string, err error) {
	s, terms := priced.State, c.desk.Settings.TermsOn(priced.State.Market)
	fills, err := c.desk.RecentFills(ctx, priced.Books)
	p = &api.Portfolio{
		Cash: s.Cash, ReservedCash: s.ReservedCash(), StartingBalance: s.StartingBalance,
		Positions: describePositions(priced), OpenOrders: describeResting(s.Open, s),
		RecentFills: describeRecent(fills), Limits: describeLimits(priced.Books, terms),
	}
	slices.Reverse(p.OpenOrders)
	p.Performance, p.Equity = c.performance(priced)
	p.PaperMode, guardWarnings = guard.Describe(c.service.folder, c.desk.Settings.Guard, c.request)
	if s.IsTripped(priced.Now) {
		p.KillSwitch = api.KillSwitch{Tripped: true, Reason: new(s.TripReason(priced.Now))}
	}

	if currency := s.Currency(); p.Equity == nil {
		p.Common = summarize("Cash is %s %s; equity is unknown while a position has no live price.",
			p.Cash.Cents(), currency)
	} else {
		p.Common = summarize("Cash is %s %s, equity is %s %s and total P&L is %s %s.",
			p.Cash.Cents(), currency, p.Equity.Cents(), currency, p.TotalPnL.Cents(), currency)
	}
	return p, guardWarnings, err
}

func describePositions(priced desk.Priced) []api.Position {
	positions, marks := []api.Position{}, priced.Prices.Marks()
	for _, symbol := range priced.State.Held() {
		held := priced.State.Positions[symbol]
		position := api.Position{Symbol: symbol, Quantity: held.Quantity, Cost: held.Cost, AvgCost: held.AverageCost()}
		position.Perpetual, position.PriceBasis = describePerpetual(held), priced.Prices.Quotes[symbol].Basis
		if mark, marked := marks[symbol]; marked {
			worth := priced.State.ValuePosition(symbol, mark)
			position.Mark, position.Value, position.UnrealizedPnL = &mark, &worth.Value, &worth.Unrealized
		}
		positions = append(positions, position)
	}
	return positions
}

func describeRecent(fills []account.Filled) []api.RecentFill {
	recent := make([]api.RecentFill, len(fills))
	for i, fill := range fills {
		recent[i] = api.RecentFill{
			OrderID: orderID(fill.Order.ID), Time: fill.Time, Symbol: fill.Order.Symbol, Side: fill.Order.Side,
			Trade: fill.Trade, Fee: fill.Fee, RealizedPnL: fill.Realized, Note: fill.Order.Note,
			Liquidation: fill.Order.Liquidation,
		}
	}
	return recent
}
