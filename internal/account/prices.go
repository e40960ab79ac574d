package account

import (
	"strings"
	"time"

	"attest/internal/money"
)

// A Symbol names a spot pair against USDT in its one spelling, such as BTCUSDT.
type Symbol string

// SymbolOf returns the symbol of an upper-case coin.
func SymbolOf(coin string) Symbol { return Symbol(coin + "USDT") }

// Coin returns the part of the symbol that is bought and sold, such as BTC.
func (s Symbol) Coin() string { return strings.TrimSuffix(string(s), "USDT") }

// An Origin says who gave a price.
type Origin struct {
	Source string `json:"source"`
	Host   string `json:"host"`
	// Unofficial is set when the host is not the exchange's own.
	Unofficial bool `json:"unofficial,omitempty"`
}

// A Quote is the best bid and ask of one pair at one moment.
type Quote struct {
	Bid money.Amount `json:"bid"`
	Ask money.Amount `json:"ask"`
	// Time is when the quote's age starts to run.
	Time time.Time `json:"time"`
	Origin
}

// Prices is what the market answered: for each symbol asked, a quote or the
// reason why there is none.
type Prices struct {
	Quotes  map[Symbol]Quote
	Missing map[Symbol]string
}
