package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// MaxCandles is the most candles that one call returns.
const MaxCandles = 1000

const defaultCandles = 30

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

func getCandles() Operation {
	return Operation{
		Name: "get_candles", Role: Viewer, Tool: true, run: candles,
		Description: "Get a coin's price history as OHLCV candles. Finished candles only, oldest first, each as " +
			"[opening time, open, high, low, close, volume]. Use it for charts, trends, indicators and past prices.",
		Params: []Param{
			symbolParam(),
			{Name: "interval", Type: Text, Choices: market.Intervals(), Description: "The length of each candle. The default is 1h, or a replay's own."},
			{Name: "limit", Type: Integer, Description: "How many candles: 30 by default, 1000 at most."},
			{Name: "from", Type: Text, Description: "Start at this time (RFC 3339) instead of returning the latest."},
			{Name: "to", Type: Text, Description: "Only candles that open before this time (RFC 3339)."},
		},
	}
}

func candles(ctx context.Context, c *call) (Result, error) {
	symbol, limit := c.args.symbol(), c.args.count("limit", defaultCandles, MaxCandles)
	interval, err := market.ParseInterval(cmp.Or(c.args.text("interval"), "1h"))
	if err != nil {
		c.args.fail("%v", err)
	}
	from, to := c.args.period()
	if refusal := cmp.Or(c.refuseBrokenConfig(), c.args.refusal); refusal != nil {
		return Reject(refusal), nil
	}
	if err := c.broker.Settle(ctx); err != nil {
		return nil, err
	}
	if replay := c.broker.Seen.State.Replay; replay != nil && !c.args.has("interval") {
		interval = replay.Interval()
	}

	if unfinished := c.broker.Now.Add(time.Millisecond - interval); to.IsZero() || to.After(unfinished) {
		to = unfinished
	}
	result := &Candles{Symbol: symbol, Interval: market.IntervalName(interval), Columns: []string{"time", "open", "high", "low", "close", "volume"}}
	start, end := from, to
	if span := time.Duration(limit) * interval; from.IsZero() {
		// One more, in case the newest is not published yet.
		start = to.Add(-span - interval)
	} else if from.Add(span).Before(to) {
		end, result.Next = from.Add(span), from.Add(span)
	}
	if err := c.readCandles(ctx, result, interval, start, end); err != nil {
		return Reject(account.Refuse(account.NoQuote, "There are no candles for %s (%v). Check the symbol and the interval, or try again %s.",
			symbol, err, c.broker.Seen.State.WhenToRetry("shortly"))), ctx.Err()
	}
	result.Candles = result.Candles[max(0, len(result.Candles)-int(limit)):]
	result.Summarize()
	return result, nil
}

// Summarize sets the summary from the candles.
func (r *Candles) Summarize() {
	r.Summary = fmt.Sprintf("There are no finished %s candles of %s in that period.", r.Interval, r.Symbol.Coin())
	if n := len(r.Candles); n > 0 {
		r.Summary = fmt.Sprintf("%s candles of %s: %d, the last closing at %s USDT.", r.Interval, r.Symbol.Coin(), n, r.Candles[n-1].Close.Price())
	}
}

func (c *call) readCandles(ctx context.Context, into *Candles, interval time.Duration, from, to time.Time) error {
	into.Candles = []Candle{}
	return c.broker.EachPage(ctx, into.Symbol, interval, from, to, func(page account.Page) {
		into.Source = cmp.Or(into.Source, page.Source)
		for _, candle := range page.Candles {
			into.Candles = append(into.Candles, Candle(candle))
		}
	})
}
