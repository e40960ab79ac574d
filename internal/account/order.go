package account

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"attest/internal/money"
)

// A Request is an order as the agent asked for it, normalised. It has exactly
// one size: Quantity, Notional or All. A zero amount is an absent one.
type Request struct {
	Symbol     Symbol       `json:"symbol"`
	Side       Side         `json:"side"`
	Quantity   money.Amount `json:"quantity,omitzero"`
	Notional   money.Amount `json:"notional,omitzero"`
	All        bool         `json:"all,omitempty"`
	LimitPrice money.Amount `json:"limit_price,omitzero"`
	// GTC lets a limit order rest when it is not marketable.
	GTC bool `json:"gtc,omitempty"`
	// StopPrice makes a stop-market order, which has no limit.
	StopPrice money.Amount `json:"stop_price,omitzero"`
	// StopLoss and TakeProfit are the exits that a buy places when it fills.
	StopLoss      money.Amount `json:"stop_loss,omitzero"`
	TakeProfit    money.Amount `json:"take_profit,omitzero"`
	ClientOrderID string       `json:"client_order_id,omitempty"`
	Note          string       `json:"note,omitempty"`
}

// String describes what the request would trade: "buy 500 USDT of BTC". It is for
// people; Key is for comparing.
func (r Request) String() string {
	var text strings.Builder
	switch {
	case r.All:
		fmt.Fprintf(&text, "%s all %s", r.Side, r.Symbol.Coin())
	case r.Notional.IsZero():
		fmt.Fprintf(&text, "%s %s %s", r.Side, r.Quantity.Grouped(), r.Symbol.Coin())
	default:
		fmt.Fprintf(&text, "%s %s %s of %s", r.Side, r.Notional.Grouped(), r.Symbol.Currency(), r.Symbol.Coin())
	}
	for _, named := range r.prices() {
		fmt.Fprintf(&text, ", %s %s", named.name, named.price.Grouped())
	}
	if r.GTC {
		text.WriteString(", until cancelled")
	}
	return text.String()
}

type namedPrice struct {
	name  string
	price money.Amount
}

// prices lists the prices that the request sets.
func (r Request) prices() []namedPrice {
	all := []namedPrice{
		{"limit", r.LimitPrice}, {"stop", r.StopPrice}, {"stop-loss", r.StopLoss}, {"take-profit", r.TakeProfit},
	}
	return slices.DeleteFunc(all, func(named namedPrice) bool { return named.price.IsZero() })
}

// IsStop reports whether the request is a stop-market order.
func (r Request) IsStop() bool { return !r.StopPrice.IsZero() }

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
}

// MaxQuoteAge is the age past which a quote neither fills nor marks.
func (t Terms) MaxQuoteAge() time.Duration {
	return time.Duration(t.MaxQuoteAgeSeconds.Shift(9).Int64())
}

// An Order is a request that passed every check, with the terms of that moment.
type Order struct {
	ID int64 `json:"id"`
	Request
	Terms  Terms     `json:"terms"`
	Placed time.Time `json:"placed"`
	// Parent is the buy that this order is a stop-loss or take-profit of.
	Parent int64 `json:"parent,omitempty"`
}

// A Status is where an order stands.
type Status string

// An order is open, filled or cancelled. It never fills in part.
const (
	StatusOpen      Status = "open"
	StatusFilled    Status = "filled"
	StatusCancelled Status = "cancelled"
)

// An OrderEvent changes where an order stands. It carries the whole order, so
// the latest one alone describes it.
type OrderEvent interface {
	Event
	Standing() (Order, Status)
}
