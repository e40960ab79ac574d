package ops

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/money"
)

// A Portfolio is the answer of get_portfolio: all that the status page shows.
type Portfolio struct {
	Cash money.Amount `json:"cash"`
	// ReservedCash is the part of Cash that open buys hold back.
	ReservedCash    money.Amount  `json:"reserved_cash"`
	Equity          *money.Amount `json:"equity"`
	StartingBalance money.Amount  `json:"starting_balance"`
	Positions       []Position    `json:"positions"`
	// OpenOrders are newest first.
	OpenOrders []Order `json:"open_orders"`
	Performance
	// RecentFills are newest first.
	RecentFills []RecentFill `json:"recent_fills"`
	Limits      Limits       `json:"limits"`
	KillSwitch  KillSwitch   `json:"kill_switch"`
	PaperMode   PaperMode    `json:"paper_mode"`
	Common
}

// A Position is a coin held, marked at the bid if there is one.
type Position struct {
	Symbol        account.Symbol `json:"symbol"`
	Quantity      money.Amount   `json:"quantity"`
	Cost          money.Amount   `json:"cost"`
	AvgCost       money.Amount   `json:"avg_cost"`
	Mark          *money.Amount  `json:"mark"`
	Value         *money.Amount  `json:"value"`
	UnrealizedPnL *money.Amount  `json:"unrealized_pnl"`
}

// A RecentFill reminds an agent of a trade. It leaves out the cash of that
// moment, which a model could take for the present one.
type RecentFill struct {
	OrderID string         `json:"order_id"`
	Time    time.Time      `json:"time"`
	Symbol  account.Symbol `json:"symbol"`
	Side    account.Side   `json:"side"`
	account.Trade
	Fee         money.Amount `json:"fee"`
	RealizedPnL money.Amount `json:"realized_pnl"`
	Note        string       `json:"note,omitempty"`
}

// Limits are the owner's limits.
type Limits struct {
	MaxOrderNotional money.Amount `json:"max_order_notional"`
	MaxDailyLoss     money.Amount `json:"max_daily_loss"`
}

// KillSwitch says whether buys are stopped for the day, and why.
type KillSwitch struct {
	Tripped bool    `json:"tripped"`
	Reason  *string `json:"reason"`
}

func getPortfolio() Operation {
	return Operation{
		Name: "get_portfolio", Role: Viewer, Tool: true, run: portfolio,
		Description: "Get the paper account's balance, cash, equity and holdings. Also its positions at live prices, " +
			"net worth, recent trades with their notes, risk limits and status: what do I own, how much money do I have. " +
			"This and get_pnl are the only source of the account's figures: call it instead of estimating.",
	}
}

func portfolio(ctx context.Context, c *call) (Result, error) {
	prices, err := c.mark(ctx)
	if err != nil {
		return nil, err
	}
	p := c.portfolio(prices)
	p.RecentFills, err = c.recentFills(ctx)
	return p, err
}

func (c *call) portfolio(prices account.Prices) *Portfolio {
	s, terms := c.broker.Seen.State, c.broker.Settings.Terms
	p := &Portfolio{Cash: s.Cash, StartingBalance: s.StartingBalance, Positions: []Position{}, Limits: Limits{terms.MaxOrderNotional, terms.MaxDailyLoss}}
	mode, warnings := c.service.PaperMode(c.broker.Settings.Guard)
	c.warnings = append(c.warnings, warnings...)
	p.PaperMode, p.ReservedCash, p.OpenOrders = mode, s.ReservedCash(), []Order{}
	for _, resting := range slices.Backward(s.Open) {
		open, _ := ledger.Entry{Event: account.Placed{Resting: resting}}.AsOrder()
		p.OpenOrders = append(p.OpenOrders, describeOrder(open))
	}
	p.Performance, p.Equity = c.performance(prices)
	for _, symbol := range s.Held() {
		held := s.Positions[symbol]
		position := Position{Symbol: symbol, Quantity: held.Quantity, Cost: held.Cost, AvgCost: held.AverageCost()}
		if q, quoted := prices.Quotes[symbol]; quoted {
			value := held.Quantity.Mul(q.Bid)
			position.Mark, position.Value, position.UnrealizedPnL = &q.Bid, &value, new(value.Sub(held.Cost))
		}
		p.Positions = append(p.Positions, position)
	}
	if trip := s.Today(c.broker.Now).Trip; trip != nil {
		p.KillSwitch = KillSwitch{Tripped: true, Reason: new(trip.Reason(s.Currency()))}
	}

	p.Common = summarize("Cash is %s USDT; equity is unknown while a position has no live price.", p.Cash.Cents())
	if p.Equity != nil {
		p.Common = summarize("Cash is %s USDT, equity is %s USDT and total P&L is %s USDT.", p.Cash.Cents(), p.Equity.Cents(), p.TotalPnL.Cents())
	}
	return p
}

func (c *call) recentFills(ctx context.Context) ([]RecentFill, error) {
	fills, places := []RecentFill{}, c.broker.Seen.State.RecentFills
	if len(places) == 0 {
		return fills, nil
	}
	err := c.broker.Ledger.View(ctx, c.broker.Account, func(tx *ledger.Tx) error {
		for _, seq := range slices.Backward(places) {
			entry, err := tx.OrderAt(seq)
			if err != nil {
				return err
			}
			fill, _ := entry.Event.(account.Filled)
			o := fill.Order
			fills = append(fills, RecentFill{orderID(o.ID), fill.Time, o.Symbol, o.Side, fill.Trade, fill.Fee, fill.Realized, o.Note})
		}
		return nil
	})
	return fills, err
}
