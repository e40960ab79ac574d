package api

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A Portfolio is the answer of get_portfolio: all that the status page shows.
type Portfolio struct {
	Cash money.Amount `json:"cash"`
	// ReservedCash is the part of Cash that open orders hold back.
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

// A Position is a coin held, marked at the bid if there is one, or a perpetual.
type Position struct {
	Symbol        account.Symbol `json:"symbol"`
	Quantity      money.Amount   `json:"quantity"`
	Cost          money.Amount   `json:"cost"`
	AvgCost       money.Amount   `json:"avg_cost"`
	Mark          *money.Amount  `json:"mark"`
	Value         *money.Amount  `json:"value"`
	UnrealizedPnL *money.Amount  `json:"unrealized_pnl"`
	// PriceBasis is set if a stock's mark is not its bid.
	PriceBasis account.PriceBasis `json:"price_basis,omitempty"`
	*Perpetual
}

// Perpetual is what only a perpetual's position has.
type Perpetual struct {
	Side             account.Direction `json:"side"`
	EntryPrice       money.Amount      `json:"entry_price"`
	Leverage         money.Amount      `json:"leverage"`
	Margin           money.Amount      `json:"margin"`
	LiquidationPrice money.Amount      `json:"liquidation_price"`
	// FundingPaid is negative if more was received.
	FundingPaid money.Amount `json:"funding_paid"`
	Source      string       `json:"source"`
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
	Liquidation bool         `json:"liquidation,omitempty"`
}

// Limits are the owner's limits. One that is off is null.
type Limits struct {
	MaxOrderNotional     money.Amount     `json:"max_order_notional"`
	MaxDailyLoss         money.Amount     `json:"max_daily_loss"`
	MaxOrderExemptsSells bool             `json:"max_order_exempts_sells"`
	DayStart             account.DayBasis `json:"day_start"`
	MaxPositionNotional  *money.Amount    `json:"max_position_notional"`
	AllowedSymbols       []account.Symbol `json:"allowed_symbols"`
	MaxOrdersPerDay      *int64           `json:"max_orders_per_day"`
	MaxDrawdownPct       *money.Amount    `json:"max_drawdown_pct"`
	// MaxLeverage is set only on a perps account.
	MaxLeverage money.Amount `json:"max_leverage,omitzero"`
	// OrdersToday goes with MaxOrdersPerDay, and PeakEquity with MaxDrawdownPct. Each is absent while its limit is off.
	OrdersToday *int64        `json:"orders_today,omitempty"`
	PeakEquity  *money.Amount `json:"peak_equity,omitempty"`
}

// KillSwitch says whether orders that add exposure are stopped, and why.
type KillSwitch struct {
	Tripped bool    `json:"tripped"`
	Reason  *string `json:"reason"`
}

// PaperMode says which real order tools are guarded.
type PaperMode struct {
	On       bool   `json:"on"`
	Guarding string `json:"guarding"`
}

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
	// FundingPaid is a part of RealizedPnL, and is set only on a perps account.
	FundingPaid *money.Amount `json:"funding_paid,omitempty"`
	// Dividends is a part of it too, and is set only on a stocks account.
	Dividends *money.Amount `json:"dividends,omitempty"`
	Trades    int64         `json:"trades"`
	Buys      int64         `json:"buys"`
	Sells     int64         `json:"sells"`
	Today     Today         `json:"today"`
}

// Today is the UTC day as the kill switch sees it.
type Today struct {
	Date        string        `json:"date"`
	StartEquity *money.Amount `json:"start_equity"`
	// StartBasis says when StartEquity was measured, once it has been.
	StartBasis account.DayBasis `json:"start_basis,omitempty"`
	PnL        *money.Amount    `json:"pnl"`
	MaxLoss    money.Amount     `json:"max_loss"`
	Resumes    int              `json:"resumes"`
}

// PnL is the answer of get_pnl.
type PnL struct {
	Performance
	Common
}

// An Overview is the answer of overview.
type Overview struct {
	Portfolio
	RunStarted time.Time `json:"run_started"`
	// Entries is the length of the journal, which grows with every change to the books.
	Entries int64 `json:"entries"`
	// TripLifts is when a tripped kill switch lifts by itself. It is absent if only the owner can lift it.
	TripLifts time.Time `json:"trip_lifts,omitzero"`
	// Fills are the latest of the runs asked for, newest first, and WriteOffs those among them.
	Fills     []Order    `json:"fills"`
	WriteOffs []WriteOff `json:"write_offs"`
	// CorporateActions are the splits and dividends among them.
	CorporateActions []BookedAction `json:"corporate_actions,omitempty"`
	// Marks go further back than Fills.
	Marks []TradeMark `json:"marks"`
}

// A WriteOff is a position that the owner closed at zero.
type WriteOff struct {
	Time time.Time `json:"time"`
	account.WrittenOff
}

// A BookedAction is either a split or a dividend, as the journal has it.
type BookedAction struct {
	Split    *account.Split    `json:"split,omitempty"`
	Dividend *account.Dividend `json:"dividend,omitempty"`
}

// A TradeMark is what a chart needs of a fill.
type TradeMark struct {
	Time        time.Time    `json:"time"`
	Side        account.Side `json:"side"`
	Liquidation bool         `json:"liquidation,omitempty"`
}
