package api

import (
	"bytes"
	"encoding/json"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// A Result is the answer of an operation. Each embeds Common.
type Result interface {
	Shared() *Common
}

// Common holds the fields that every result has.
type Common struct {
	// Summary is one rounded sentence for people.
	Summary string `json:"summary"`
	// Account is empty for the default account.
	Account string `json:"account,omitempty"`
	// Market is empty for a spot account.
	Market account.Market `json:"market,omitempty"`
	// CurrencyName and Hours are set only for a stocks account. The others count in USDT, and never close.
	CurrencyName account.Currency `json:"currency,omitempty"`
	*Hours
	// DemoFeed is empty while that setting is off.
	DemoFeed market.DemoMode `json:"demo_feed,omitempty"`
	// Imported is set for an account that was restored from an export.
	Imported bool `json:"imported,omitempty"`
	*ReplayClock
	// Settling is set while the resting orders have not caught up with the market.
	Settling *Settling `json:"settling,omitempty"`
	Warnings []string  `json:"warnings"`
}

// Hours say whether the stock market is open, and when that changes.
type Hours struct {
	Open      bool      `json:"market_open"`
	NextOpen  time.Time `json:"next_open,omitzero"`
	NextClose time.Time `json:"next_close,omitzero"`
}

// A ReplayClock is in every result of a replay account.
type ReplayClock struct {
	Replay bool      `json:"replay"`
	Now    time.Time `json:"now"`
	// Finished is set once the clock has reached the end of the candles.
	Finished bool `json:"finished"`
}

// Settling says how far the resting orders and perpetuals have come, and why no further.
type Settling struct {
	Through time.Time `json:"through"`
	Reason  string    `json:"reason"`
	// Symbols lists the coins that are behind. Through and Reason are those of the furthest.
	Symbols []account.Symbol `json:"symbols"`
}

// Shared implements Result.
func (c *Common) Shared() *Common { return c }

// Currency is what the result's sums are counted in.
func (c *Common) Currency() account.Currency { return c.Market.Currency() }

const statusRejected = "rejected"

// A Rejection is the result of a call that was refused.
type Rejection struct {
	Status string `json:"status"`
	account.Refusal
	// Attempted is set for an order that was no dry run, if its coin and side could be read.
	Attempted *Attempt `json:"attempted,omitempty"`
	// Original is the order whose client_order_id was reused, or that could not be cancelled.
	Original *Order `json:"original,omitempty"`
	// ClientOrderID is the id with which an order of unknown outcome is safe to retry.
	ClientOrderID string `json:"client_order_id,omitempty"`
	// SourceFailure is set if get_candles named a source, and that gave no answer.
	SourceFailure *SourceFailure `json:"source_failure,omitempty"`
	Common
}

// An Attempt is the coin and side of an order.
type Attempt struct {
	Symbol account.Symbol `json:"symbol"`
	Side   account.Side   `json:"side"`
}

// Reject returns the result for a refusal.
func Reject(refusal *account.Refusal) *Rejection {
	common := Common{Summary: "Rejected: " + refusal.Reason, Warnings: []string{}}
	return &Rejection{Status: statusRejected, Refusal: *refusal, Common: common}
}

// Encode returns the JSON of a result. It leaves & and < as they are, since
// models read "P&L" more easily than its escape.
func Encode(result any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(result)
	return bytes.TrimSpace(text.Bytes()), err
}

// A Fault stands in for the result of a call that could not be carried out.
type Fault struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	Common
}

// EncodeFault returns the JSON of the Fault for an error.
func EncodeFault(err error) json.RawMessage {
	common := Common{
		Summary:  "attest could not answer. Tell the owner the reason, and do not guess any figure.",
		Warnings: []string{},
	}
	answer, _ := Encode(Fault{Status: "fault", Reason: err.Error(), Common: common}) // It is all text.
	return answer
}
