package ops

import (
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// Performance is how the run has gone. What needs a missing price is null.
type Performance struct {
	AsOf time.Time `json:"as_of"`
	// Run is 1 until the first reset.
	Run           int           `json:"run"`
	RealizedPnL   money.Amount  `json:"realized_pnl"`
	UnrealizedPnL *money.Amount `json:"unrealized_pnl"`
	TotalPnL      *money.Amount `json:"total_pnl"`
	ReturnPct     *money.Amount `json:"return_pct"`
	Fees          money.Amount  `json:"fees"`
	Trades        int64         `json:"trades"`
	Buys          int64         `json:"buys"`
	Sells         int64         `json:"sells"`
	Today         Today         `json:"today"`
}

// Today is the UTC day as the kill switch sees it.
type Today struct {
	Date        string        `json:"date"`
	StartEquity *money.Amount `json:"start_equity"`
	PnL         *money.Amount `json:"pnl"`
	MaxLoss     money.Amount  `json:"max_loss"`
	Resumes     int           `json:"resumes"`
}

// PnL is the answer of get_pnl.
type PnL struct {
	Performance
	Common
}

func getPnL() Operation {
	return Operation{
		Name: "get_pnl", Role: Viewer, Tool: true, run: pnl,
		Description: "Get the paper account's profit and loss (P&L) and return. Realized and unrealized profit, gains, losses, " +
			`fees, trades and today's performance: the answer to "how am I doing". This and get_portfolio are the only source ` +
			"of the account's figures: call it instead of estimating.",
	}
}

func pnl(ctx context.Context, c *call) (Result, error) {
	prices, err := c.mark(ctx)
	if err != nil {
		return nil, err
	}
	p, _ := c.performance(prices)
	if p.TotalPnL == nil {
		return &PnL{p, summarize("Realized P&L is %s USDT; the rest is unknown while a position has no live price.", p.RealizedPnL.Cents())}, nil
	}
	return &PnL{p, summarize("Total P&L is %s USDT (%s): realized P&L %s USDT, unrealized P&L %s USDT.",
		p.TotalPnL.Cents(), p.ReturnPct.Percent(), p.RealizedPnL.Cents(), p.UnrealizedPnL.Cents())}, nil
}

// mark prices the positions for a read, and warns of those that have no price.
func (c *call) mark(ctx context.Context) (account.Prices, error) {
	prices, err := c.broker.Mark(ctx)
	if err != nil {
		return prices, err
	}
	c.warnUnmarked(prices)
	// Figures that need no price stay true until the next fill, told or not.
	if len(prices.Quotes) > 0 {
		c.tell(ctx, figuresOf(c.broker.Seen.State, prices.Marks()), prices.Marks())
	}
	return prices, nil
}

func (c *call) warnUnmarked(prices account.Prices) {
	for _, symbol := range c.broker.Seen.State.Held() {
		if _, quoted := prices.Quotes[symbol]; !quoted {
			c.warnUnquoted(symbol, prices)
		}
	}
}

func (c *call) performance(prices account.Prices) (p Performance, equity *money.Amount) {
	s := c.broker.Seen.State
	day := s.Today(c.broker.Now)
	p = Performance{
		AsOf: c.broker.Now, Run: s.Number, RealizedPnL: s.Realized, Fees: s.Fees, Trades: s.Buys + s.Sells, Buys: s.Buys, Sells: s.Sells,
		Today: Today{Date: day.Date, StartEquity: day.StartEquity, MaxLoss: c.broker.Settings.Terms.MaxDailyLoss, Resumes: day.Resumes},
	}
	value, unmarked := s.Value(prices.Marks())
	if unmarked != nil {
		return p, nil
	}
	p.UnrealizedPnL, p.TotalPnL, p.ReturnPct = &value.Unrealized, &value.TotalPnL, new(account.Percent(value.TotalPnL, s.StartingBalance))
	if day.StartEquity != nil {
		p.Today.PnL = new(value.Equity.Sub(*day.StartEquity))
	}
	return p, &value.Equity
}
