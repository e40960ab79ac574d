package account

import (
	"time"

	"attest/internal/money"
)

// A FillModel says how an order that fills at once is priced.
type FillModel string

// The fill models.
const (
	TopOfBook FillModel = "top"
	WalkBook  FillModel = "book"
)

// Terms are the owner's settings that decide an order.
type Terms struct {
	FeeBps             money.Amount `json:"fee_bps"`
	SlippageBps        money.Amount `json:"slippage_bps"`
	MaxOrderNotional   money.Amount `json:"max_order_notional"`
	MaxDailyLoss       money.Amount `json:"max_daily_loss"`
	MaxQuoteAgeSeconds money.Amount `json:"max_quote_age_seconds"`
	FillModel          FillModel    `json:"fill_model"`
	OptionalLimits
	// DayStart is AtMidnight or AtFirstOrder. It is not stored with an order, since
	// each day's start says how it was measured.
	DayStart DayBasis `json:"-"`
	// MaxLeverage and a replay's MaintenanceBps are stored in the MarginTerms of the orders that they bear on.
	MaxLeverage, MaintenanceBps money.Amount `json:"-"`
}

// OptionalLimits are those that are off until the owner sets them. A zero is off.
type OptionalLimits struct {
	MaxPositionNotional money.Amount `json:"max_position_notional,omitzero"`
	// AllowedSymbols allows every coin if it is nil, and none if it is empty.
	AllowedSymbols       []Symbol     `json:"allowed_symbols,omitzero"`
	MaxOrdersPerDay      int64        `json:"max_orders_per_day,omitzero"`
	MaxDrawdownPct       money.Amount `json:"max_drawdown_pct,omitzero"`
	MaxOrderExemptsSells bool         `json:"max_order_exempts_sells,omitzero"`
}

// MaxQuoteAge is the age past which a quote neither fills nor marks.
func (t Terms) MaxQuoteAge() time.Duration {
	return time.Duration(t.MaxQuoteAgeSeconds.Shift(9).Int64())
}
