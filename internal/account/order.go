package account

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"attest/internal/money"
)

// A Request is an order as the agent asked for it, normalised. It has exactly one
// size: Quantity, Notional, All, Percent or AllCash. A zero amount is an absent one.
type Request struct {
	Symbol   Symbol       `json:"symbol"`
	Side     Side         `json:"side"`
	Quantity money.Amount `json:"quantity,omitzero"`
	Notional money.Amount `json:"notional,omitzero"`
	// All is the whole position, and Percent a part of it. AllCash is what the free cash pays for.
	All        bool         `json:"all,omitempty"`
	Percent    money.Amount `json:"percent,omitzero"`
	AllCash    bool         `json:"all_cash,omitempty"`
	LimitPrice money.Amount `json:"limit_price,omitzero"`
	// GTC lets a limit order rest when it is not marketable.
	GTC bool `json:"gtc,omitempty"`
	// ForTheDay makes a stock's order lapse at the close, if it is still waiting.
	ForTheDay bool `json:"for_the_day,omitempty"`
	// StopPrice makes a stop-market order, which has no limit.
	StopPrice money.Amount `json:"stop_price,omitzero"`
	// TrailsByPct makes that stop follow the best price.
	TrailsByPct money.Amount `json:"trails_by_pct,omitzero"`
	// Exits are what it places for the position that it opens or adds to.
	Exits
	// Leverage and ReduceOnly are a perpetual's.
	Leverage      money.Amount `json:"leverage,omitzero"`
	ReduceOnly    bool         `json:"reduce_only,omitempty"`
	ClientOrderID string       `json:"client_order_id,omitempty"`
	Note          string       `json:"note,omitempty"`
	// Group is a label that several orders may share, such as Kraken's userref.
	Group string `json:"group,omitempty"`
}

// String describes what the request would trade: "buy 500 USDT of BTC". It is for
// people; Key is for comparing.
func (r Request) String() string {
	var text strings.Builder
	switch {
	case r.All:
		fmt.Fprintf(&text, "%s all %s", r.Side, r.Symbol.Coin())
	case r.AllCash:
		fmt.Fprintf(&text, "%s %s with all the free cash", r.Side, r.Symbol.Coin())
	case !r.Percent.IsZero():
		fmt.Fprintf(&text, "%s %s%% of the %s held", r.Side, r.Percent, r.Symbol.Coin())
	case r.Notional.IsZero():
		fmt.Fprintf(&text, "%s %s %s", r.Side, r.Quantity.Grouped(), r.Symbol.Coin())
	default:
		fmt.Fprintf(&text, "%s %s %s of %s", r.Side, r.Notional.Grouped(), r.Symbol.Currency(), r.Symbol.Coin())
	}
	if !r.Leverage.IsZero() {
		fmt.Fprintf(&text, " at %sx", r.Leverage)
	}
	for _, named := range r.prices() {
		fmt.Fprintf(&text, ", %s %s", named.name, named.amount.Grouped())
	}
	for _, named := range thatAreSet(
		namedAmount{"trailing by", r.TrailsByPct}, namedAmount{"stop-loss", r.StopLossPct},
		namedAmount{"trailing stop", r.TrailPct}, namedAmount{"take-profit", r.TakeProfitPct},
	) {
		fmt.Fprintf(&text, ", %s %s%%", named.name, named.amount)
	}
	if r.ReduceOnly && !r.isShare() {
		text.WriteString(", reduce only")
	}
	if r.ForTheDay {
		text.WriteString(", for the day")
	} else if r.GTC {
		text.WriteString(", until cancelled")
	}
	return text.String()
}

type namedAmount struct {
	name   string
	amount money.Amount
}

func thatAreSet(all ...namedAmount) []namedAmount {
	return slices.DeleteFunc(all, func(named namedAmount) bool { return named.amount.IsZero() })
}

// prices lists the prices that the request sets.
func (r Request) prices() []namedAmount {
	return thatAreSet(
		namedAmount{"limit", r.LimitPrice}, namedAmount{"stop", r.StopPrice},
		namedAmount{"stop-loss", r.StopLoss}, namedAmount{"take-profit", r.TakeProfit})
}

// IsStop reports whether the request is a stop-market order.
func (r Request) IsStop() bool { return !r.StopPrice.IsZero() }

// Trails reports whether the request is a stop that follows the price.
func (r Request) Trails() bool { return !r.TrailsByPct.IsZero() }

// isShare reports whether the request's size is all or a part of the position.
func (r Request) isShare() bool { return r.All || !r.Percent.IsZero() }

// OnlyCloses reports whether the request can never open a position, whatever is held.
func (r Request) OnlyCloses() bool {
	if r.Symbol.Market() == Perps {
		return r.ReduceOnly || r.isShare()
	}
	return r.Side == Sell
}

// Sized returns the request with a quantity in place of whatever size it has.
func (r Request) Sized(quantity money.Amount) Request {
	r.ReduceOnly = r.Symbol.Market() == Perps && r.OnlyCloses()
	r.Quantity, r.Notional, r.Percent, r.All, r.AllCash = quantity, money.Zero, money.Zero, false, false
	return r
}

// An Order is a request that passed every check, with the terms of that moment.
type Order struct {
	ID int64 `json:"id"`
	Request
	Terms  Terms     `json:"terms"`
	Placed time.Time `json:"placed"`
	// Parent is the entry that this order is a stop-loss or take-profit of.
	Parent int64 `json:"parent,omitempty"`
	// Pair is the id of the first of the exits that were set together on a position.
	Pair int64 `json:"pair,omitempty"`
	// Amended is when the order was last changed, and PlacedAs its Key before the first change.
	Amended     time.Time   `json:"amended,omitzero"`
	PlacedAs    string      `json:"placed_as,omitempty"`
	MarginTerms MarginTerms `json:"margin_terms,omitzero"`
	// Liquidation is set if the order is the venue's, and not the agent's.
	Liquidation bool `json:"liquidation,omitempty"`
	// TradesAt is the next open, if the order was sent to a shut stock market. QueuedAt is set
	// if it would not have waited otherwise, and is the price that it was sized at.
	TradesAt time.Time    `json:"trades_at,omitzero"`
	QueuedAt money.Amount `json:"queued_at,omitzero"`
	// PricedAt is the time of its prices, if those are of the last close or have been through a split.
	PricedAt time.Time `json:"priced_at,omitzero"`
	// Expires is the close at which an order ForTheDay lapses.
	Expires time.Time `json:"expires,omitzero"`
}

// String is that of the request, but a liquidation had none.
func (o Order) String() string {
	if o.Liquidation {
		return fmt.Sprintf("liquidation of the %s %s", o.Symbol.Coin(), o.Side.Opposite().Direction())
	}
	return o.Request.String()
}

// IsExit reports whether the order is a stop-loss or take-profit, whose fill cancels the other.
func (o Order) IsExit() bool { return o.link() != 0 }

// link is the same for the two exits of a pair.
func (o Order) link() int64 { return cmp.Or(o.Parent, o.Pair) }

// A Status is where an order stands.
type Status string

// An order is open, filled or cancelled. It never fills in part.
const (
	StatusOpen      Status = "open"
	StatusFilled    Status = "filled"
	StatusCancelled Status = "cancelled"
)

// An OrderEvent changes where an order stands. It carries the whole order, so the
// latest one alone describes it, but for the price of a trailing stop that is still open.
type OrderEvent interface {
	Event
	Standing() (Order, Status)
}
