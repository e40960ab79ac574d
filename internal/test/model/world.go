package model

import (
	"math/big"
	"slices"
	"time"
)

// Settings are the owner's choices.
type Settings struct {
	StartingBalance, FeeBps, SlippageBps, MaxOrderNotional, MaxDailyLoss *big.Rat
	DedupeWindow, MaxQuoteAge                                            time.Duration
	// WalkBook is fill_model: book, and DayStartsAtFirstOrder is day_start: first_order.
	WalkBook, DayStartsAtFirstOrder, MaxOrderExemptsSells bool

	// Perps is market: perps, and Stocks is market: stocks.
	Perps, Stocks bool
	MaxLeverage   *big.Rat

	// These limits are off while they are nil or zero.
	MaxPositionNotional, MaxDrawdownPct *big.Rat
	AllowedCoins                        []string
	MaxOrdersPerDay                     int
}

// A Quote is a coin's bid and ask, and the book that they are the top of.
type Quote struct {
	Bid, Ask   *big.Rat
	Bids, Asks []Level
}

func (q Quote) touch(side string) *big.Rat {
	if side == Buy {
		return q.Ask
	}
	return q.Bid
}

// A Candle is one minute of a coin's trades.
type Candle struct {
	Time                   time.Time
	Open, High, Low, Close *big.Rat
	HasVolume              bool
	// Mark is what the mark of a perpetual did meanwhile, if that is on record.
	Mark *Candle
}

func (c Candle) counts() bool { return c.HasVolume || above(c.High, c.Low) }

// A Venue is how one exchange behaves. All venues have the same prices, since a
// lone absurd tick must count for nothing while another venue answers.
type Venue struct {
	Down bool
	// Lag is the age of its quotes when they arrive.
	Lag time.Duration
	// Halted is a coin that it quotes but does not trade.
	Halted string
}

// A World is everything outside the accounts. Tests change it between calls.
type World struct {
	Now      time.Time
	Settings Settings
	Venues   map[string]Venue
	// Quotes holds the coins that are listed.
	Quotes map[string]Quote
	Rules  map[string]Rules
	// Candles holds each coin's minutes, oldest first.
	Candles map[string][]Candle
	// Contracts is for a world of perpetuals, whose trades are those above.
	Contracts map[Listing]*Contract
	// TradedAt is the one venue that has not halted a perpetual. With two, the choice would hang on attest's pauses.
	TradedAt map[string]string
	// Actions holds each stock's splits and dividends, oldest first.
	Actions map[string][]Action
	// CandlesDown is an outage of all candles, and CandlesFailOf a coin whose candles alone fail.
	CandlesDown   bool
	CandlesFailOf string
	// Met counts the cases that the accounts came to, so that a test can tell what it has shown.
	Met map[string]int
}

// live returns a coin's quote if it is sound and some venue gives it in time.
func (w *World) live(coin string) (Quote, bool) {
	q, listed := w.Quotes[coin]
	if w.isClosed() {
		price := w.lastClose(coin, w.Now)
		q, listed = Quote{Bid: price, Ask: price}, listed && price != nil
	}
	if listed && w.hasOnlyATrade(coin) {
		price := w.lastTrade(coin)
		q = Quote{Bid: price, Ask: price}
	}
	if !listed || q.Bid.Sign() <= 0 || above(q.Bid, q.Ask) || above(q.Ask, mul(q.Bid, big.NewRat(11, 10))) {
		return Quote{}, false
	}
	for _, venue := range w.Venues {
		if w.answers(venue) {
			return q, true
		}
	}
	return Quote{}, false
}

func (w *World) answers(venue Venue) bool {
	return !venue.Down && (w.Settings.Stocks || venue.Lag <= w.Settings.MaxQuoteAge)
}

// trading returns a coin's live quote if some venue that gives it has not halted the coin.
func (w *World) trading(coin string) (Quote, bool) {
	for name, venue := range w.Venues {
		if w.answers(venue) && !w.halts(name, coin) && !w.hasOnlyATrade(coin) {
			return w.live(coin)
		}
	}
	return Quote{}, false
}

// bid returns a coin's live bid, or nil.
func (w *World) bid(coin string) *big.Rat {
	quote, _ := w.live(coin)
	return quote.Bid
}

// finished is the end of the last minute that has a candle.
func (w *World) finished() time.Time { return w.Now.Truncate(time.Minute) }

func (w *World) lists(coin string) bool { return w.Quotes[coin].Bid != nil }

// isKnownAsDelisted reports whether a request for a coin's candles says so, and does not just fail.
func (w *World) isKnownAsDelisted(coin string) bool { return !w.lists(coin) && coin != w.CandlesFailOf }

// GivesCandles reports whether a coin's candles can be had.
func (w *World) GivesCandles(coin string) bool {
	return w.lists(coin) && !w.CandlesDown && coin != w.CandlesFailOf
}

// minutesTraded lists, in order, the finished minutes in which some coin has a candle, each coin from its own start.
func (w *World) minutesTraded(starts map[string]time.Time) (minutes []time.Time) {
	for coin, start := range starts {
		first, _ := FindCandle(w.Candles[coin], start)
		end, _ := FindCandle(w.Candles[coin], w.finished())
		for _, c := range w.Candles[coin][first:end] {
			if w.counts(c.Time) {
				minutes = append(minutes, c.Time)
			}
		}
	}
	slices.SortFunc(minutes, time.Time.Compare)
	return slices.Compact(minutes)
}

// candlesAt returns the candles of one minute that can be had, by coin.
func (w *World) candlesAt(minute time.Time) map[string]Candle {
	candles := map[string]Candle{}
	for coin := range w.Candles {
		if i, found := FindCandle(w.Candles[coin], minute); found && w.GivesCandles(coin) {
			candles[coin] = w.Candles[coin][i]
		}
	}
	return candles
}

// hourlyClose is the close of the hour that ends at a time, or a stock's last close, or nil if that cannot be had.
func (w *World) hourlyClose(coin string, end time.Time) *big.Rat {
	if w.Settings.Stocks && w.GivesCandles(coin) {
		return w.lastClose(coin, end)
	}
	next, _ := FindCandle(w.Candles[coin], end)
	if !w.GivesCandles(coin) || next == 0 || w.Candles[coin][next-1].Time.Before(end.Add(-time.Hour)) {
		return nil
	}
	return w.Candles[coin][next-1].Close
}
