package api

import (
	"encoding/json"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A Quote is the best bid and ask of a pair.
type Quote struct {
	Symbol     account.Symbol `json:"symbol"`
	Bid        money.Amount   `json:"bid"`
	Ask        money.Amount   `json:"ask"`
	Source     string         `json:"source"`
	Time       time.Time      `json:"time"`
	AgeSeconds float64        `json:"age_seconds"`
}

// A QuoteResult is the answer of get_quote: one quote, or Quotes for a list.
type QuoteResult struct {
	*Quote
	Quotes []Quote `json:"quotes,omitempty"`
	// Unquoted lists the symbols of a list that have no price. A warning says why.
	Unquoted []account.Symbol `json:"unquoted,omitempty"`
	Common
}

// Candles is the answer of get_candles.
type Candles struct {
	Symbol   account.Symbol `json:"symbol"`
	Interval string         `json:"interval"`
	Source   string         `json:"source"`
	Columns  []string       `json:"columns"`
	Candles  []Candle       `json:"candles"`
	// Next is the from of the following page, if from was given and there is more.
	Next time.Time `json:"next,omitzero"`
	Common
}

// A Candle is an array in JSON, which costs a model half the tokens of an object.
type Candle account.Candle

// MarshalJSON implements json.Marshaler.
func (c Candle) MarshalJSON() ([]byte, error) {
	volume := &c.Volume
	if c.NoVolume {
		volume = nil
	}
	return json.Marshal([]any{c.Time, c.Open, c.High, c.Low, c.Close, volume})
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Candle) UnmarshalJSON(text []byte) error {
	volume := &c.Volume
	err := json.Unmarshal(text, &[]any{&c.Time, &c.Open, &c.High, &c.Low, &c.Close, &volume})
	c.NoVolume = volume == nil
	return err
}

// Summarize sets the summary from the candles.
func (r *Candles) Summarize() {
	r.Summary = fmt.Sprintf("There are no finished %s candles of %s in that period.", r.Interval, r.Symbol.Coin())
	if n := len(r.Candles); n > 0 {
		r.Summary = fmt.Sprintf("%s candles of %s: %d, the last closing at %s %s.",
			r.Interval, r.Symbol.Coin(), n, r.Candles[n-1].Close.Price(), r.Symbol.Currency())
	}
}
