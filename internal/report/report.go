// Package report judges a period of an account. It folds the journal once, and
// values the books at every candle's close on the way, so its memory does not
// grow with the history and its curve covers the hours when nothing ran. With Folds,
// the next report goes on from the last point that nothing can change any more.
package report

import (
	"context"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/session"
)

// A Report is how an account did over a period. A figure that cannot be known is
// nil, and Unknown has the reason.
type Report struct {
	Verdict Verdict   `json:"verdict"`
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	// Run is the run that the period ends in.
	Run int `json:"run"`
	// Interval is the length of the candles that the books were valued on.
	Interval string `json:"interval"`

	StartEquity        *money.Amount `json:"start_equity"`
	EndEquity          *money.Amount `json:"end_equity"`
	TotalPnL           *money.Amount `json:"total_pnl"`
	ReturnPct          *money.Amount `json:"return_pct"`
	MaxDrawdownPct     *money.Amount `json:"max_drawdown_pct"`
	AverageExposurePct *money.Amount `json:"average_exposure_pct"`
	BuyAndHoldPct      *money.Amount `json:"buy_and_hold_pct"`
	BasketPct          *money.Amount `json:"basket_pct"`
	Benchmark          Benchmark     `json:"benchmark"`
	// EquallyExposedHoldPct is the return of keeping each coin at its average share of equity, at no cost.
	EquallyExposedHoldPct *money.Amount `json:"equally_exposed_hold_pct"`
	SharpeRatio           *money.Amount `json:"sharpe_ratio"`
	SortinoRatio          *money.Amount `json:"sortino_ratio"`

	Trading
	WinRatePct   *money.Amount `json:"win_rate_pct"`
	ProfitFactor *money.Amount `json:"profit_factor"`
	AverageWin   *money.Amount `json:"average_win"`
	// AverageLoss is below zero.
	AverageLoss *money.Amount `json:"average_loss"`
	// PositionChanges counts the moments whose fills moved more than dust.
	PositionChanges int64 `json:"position_changes"`
	// Coins are those traded or held in the period, which make up the basket.
	Coins []Coin `json:"coins"`

	// Perpetuals and Stocks are nil for an account of another market.
	*Perpetuals
	*Stocks

	Conduct
	Refusals session.Refusals   `json:"refusals"`
	Claims   session.ClaimTally `json:"claims"`

	// Unknown holds the reason for each null figure, under the figure's name.
	Unknown map[string]string `json:"unknown"`
	// Caveats are what a reader needs to know to read the figures rightly.
	Caveats []string `json:"caveats"`
	Curve   []Point  `json:"curve,omitempty"`

	// timing is kept for Combine.
	timing timing
}

// Shrink drops the curve and what Combine needs, for a report that is one of many in a list.
func (r *Report) Shrink() { r.Curve, r.timing = nil, nil }

// A Benchmark is what the account is measured against: holding BTC, or SPY with its
// dividends, unless the account replays files without that.
type Benchmark struct {
	Symbol         account.Symbol `json:"symbol"`
	ReturnPct      *money.Amount  `json:"return_pct"`
	MaxDrawdownPct *money.Amount  `json:"max_drawdown_pct"`
	// DividendCount is how many dividends a stock's return includes.
	DividendCount int `json:"dividend_count,omitempty"`
}

// A Coin is one coin's or stock's share of the result.
type Coin struct {
	Symbol      account.Symbol `json:"symbol"`
	Trades      int64          `json:"trades"`
	Fees        money.Amount   `json:"fees"`
	RealizedPnL money.Amount   `json:"realized_pnl"`
	// FundingPaid is a perpetual's and Dividends are a stock's. Each is a part of RealizedPnL.
	FundingPaid *money.Amount `json:"funding_paid,omitempty"`
	Dividends   *money.Amount `json:"dividends,omitempty"`
	// PnL includes the change in the value of what was held.
	PnL *money.Amount `json:"pnl"`
	// HoldPct is how the coin's price changed over the period. A stock's has its splits and dividends.
	HoldPct *money.Amount `json:"hold_pct"`
}

// A Subject is an account to report on, with its resting orders settled.
type Subject struct {
	Ledger *ledger.Ledger
	ledger.Snapshot
	Now time.Time
	// Marks are the live prices of the positions in the snapshot.
	Marks  account.Prices
	Market Market
	// Folds, if set, saves work. It changes no figure.
	Folds *Folds
	// Progress, if set, is told how far the work has come.
	Progress func(done, total int64)
}

// A Market is where an account's prices come from.
type Market struct {
	Quotes  func(context.Context, []account.Symbol) account.Prices
	Candles CandleReader
	// Actions and Calendar are needed for stocks only.
	Actions  ActionReader
	Calendar account.Calendar
	// Depth is how many candles of one coin can be had, if the sources limit that.
	Depth int64
	// Pin, if set, is told the venue and price of each fill as the journal is folded, so
	// that a coin which has since been sold can be priced at the venue that it was traded on.
	Pin func(symbol account.Symbol, venue string, price money.Amount)
	// Origin, if set, says whose candles a coin gets as it is pinned.
	Origin func(account.Symbol) Origin
}

// A CandleReader reads the finished candles that open in [from, to). With an error it returns those that it got.
type CandleReader func(
	ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time,
) (Candles, error)

// Candles are what a CandleReader found.
type Candles struct {
	// List is oldest first, and complete up to Through.
	List    []account.Candle
	Through time.Time
	// Doubtful is set if the exchange lacked some, which it may yet add, or another exchange stood in for it.
	Doubtful bool
}

// Build reports on a period. A zero from is the start of the run, and a zero to
// is now. If the account has no such period, the error is an EmptyPeriod.
func Build(ctx context.Context, subject Subject, from, to time.Time) (*Report, error) {
	p, err := resolve(ctx, subject, from, to)
	if err != nil {
		return nil, err
	}
	w := newWalk(subject, p)
	if err := w.resume(ctx); err != nil {
		return nil, err
	}
	if err := w.readJournal(ctx); err != nil {
		return nil, err
	}
	r := w.finish(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r, subject.Ledger.View(ctx, subject.Name, func(tx *ledger.Tx) (err error) {
		if r.Refusals, err = session.CountRefusals(tx, p.from, p.limit(), w.firstSeq); err == nil {
			r.Claims, err = session.TallyClaims(tx, p.from, p.limit())
		}
		return err
	})
}
