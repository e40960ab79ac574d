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
	// PriceBasis is set if the bid and ask are only a stock's last price.
	PriceBasis account.PriceBasis `json:"price_basis,omitempty"`
	// The rest is a perpetual's. FundingRate is the forecast for FundingTime.
	Mark        money.Amount  `json:"mark,omitzero"`
	FundingRate *money.Amount `json:"funding_rate,omitempty"`
	FundingTime time.Time     `json:"funding_time,omitzero"`
}

// A QuoteResult is the answer of get_quote: one quote, or Quotes for a list.
type QuoteResult struct {
	*Quote
	Quotes []Quote `json:"quotes,omitempty"`
	// Unquoted lists the symbols of a list that have no price. A warning says why.
	Unquoted []account.Symbol `json:"unquoted,omitempty"`
	Common
}

// DefaultCandles is how many candles get_candles gives without a limit.
const DefaultCandles = 30

// Candles is the answer of get_candles.
type Candles struct {
	Symbol   account.Symbol `json:"symbol"`
	Interval string         `json:"interval"`
	Source   string         `json:"source"`
	Columns  []string       `json:"columns"`
	Candles  []Candle       `json:"candles"`
	// Actions are a stock's splits and dividends in that time. The candles are not adjusted for them.
	Actions []account.CorporateAction `json:"corporate_actions,omitempty"`
	// Next is the from of the following page, if from was given and there is more.
	Next time.Time `json:"next,omitzero"`
	// KeptFrom is the time of the named source's oldest candle, if it keeps none as old as were asked for.
	KeptFrom time.Time `json:"kept_from,omitzero"`
	// Sources answers list_sources, in the order of preference.
	Sources []string `json:"sources,omitempty"`
	// Funding answers the argument funding, oldest first.
	Funding []account.FundingRate `json:"funding,omitempty"`
	Common
}

// A SourceFailure is why one source gave no candles.
type SourceFailure struct {
	Cause string `json:"cause"`
	// RetryAfterSeconds is the least wait before asking again, or 0 if that would not help.
	RetryAfterSeconds int64 `json:"retry_after_seconds,omitempty"`
}

// Downloaded is the result of a download to a file.
type Downloaded struct {
	Symbol   account.Symbol `json:"symbol"`
	Interval string         `json:"interval"`
	Source   string         `json:"source"`
	File     string         `json:"file"`
	// Added counts the new rows, and Last is the time of the file's last row.
	Added int       `json:"added"`
	Last  time.Time `json:"last"`
	// FundingRates counts the rates in FundingFile, if one was asked for.
	FundingFile  string `json:"funding_file,omitempty"`
	FundingRates int    `json:"funding_rates,omitempty"`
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
