package account

import "fmt"

// A Code names a kind of refusal. Codes are part of the public contract.
type Code string

// The refusals of an order, in the order that they are checked.
const (
	BadConfig             Code = "bad_config"
	UnknownAccount        Code = "unknown_account"
	InvalidOrder          Code = "invalid_order"
	UnsupportedSymbol     Code = "unsupported_symbol"
	OrderIDReused         Code = "order_id_reused"
	PossibleDuplicate     Code = "possible_duplicate"
	KillSwitch            Code = "kill_switch"
	SymbolNotAllowed      Code = "symbol_not_allowed"
	TooManyOrdersToday    Code = "too_many_orders_today"
	Settling              Code = "settling"
	NoQuote               Code = "no_quote"
	RiskUnknown           Code = "risk_unknown"
	LimitNotMarketable    Code = "limit_not_marketable"
	BelowMinimum          Code = "below_minimum"
	LeverageTooHigh       Code = "leverage_too_high"
	OrderTooLarge         Code = "order_too_large"
	PositionTooLarge      Code = "position_too_large"
	InsufficientPosition  Code = "insufficient_position"
	InsufficientLiquidity Code = "insufficient_liquidity"
	InsufficientCash      Code = "insufficient_cash"
	TooManyOrders         Code = "too_many_orders"
)

// The refusals of other operations.
const (
	InvalidArgument Code = "invalid_argument"
	UnknownOrder    Code = "unknown_order"
	OrderNotOpen    Code = "order_not_open"
	AccountExists   Code = "account_exists"
	BadFile         Code = "bad_file"
	NotReplay       Code = "not_replay"
	ClockLocked     Code = "clock_locked"
	WrongMarket     Code = "wrong_market"
	Unauthorized    Code = "unauthorized"
	Forbidden       Code = "forbidden"
	RateLimited     Code = "rate_limited"
	// OutcomeUnknown is a door's answer when an order's own answer was lost.
	OutcomeUnknown Code = "outcome_unknown"
)

// A Refusal is an ordinary answer, not a fault. Its reason gives the figures
// and says what to do next. Models read it, so it never names a command that is
// the owner's alone.
type Refusal struct {
	Code   Code   `json:"code"`
	Reason string `json:"reason"`
	// Largest is the largest such order that would pass, if this one was too large and a smaller would do.
	Largest *Size `json:"largest_order,omitempty"`
}

// Refuse returns a refusal with a formatted reason.
func Refuse(code Code, format string, args ...any) *Refusal {
	return &Refusal{Code: code, Reason: fmt.Sprintf(format, args...)}
}
