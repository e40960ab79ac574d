package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"sort"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/session"
)

const dayLength = 24 * time.Hour

// A Day sums up what was recorded of an account on one UTC date.
type Day struct {
	Date string `json:"date"`
	// Ended is false for a summary of the day so far.
	Ended bool `json:"ended"`
	// Equity and PnL are null while they are unknown.
	Equity      *money.Amount `json:"equity"`
	PnL         *money.Amount `json:"pnl"`
	RealizedPnL money.Amount  `json:"realized_pnl"`
	Fees        money.Amount  `json:"fees"`
	Fills       int64         `json:"fills"`
	Cancels     int64         `json:"cancels"`
	Trips       int64         `json:"trips"`
	WrongClaims int64         `json:"wrong_claims"`
	// PerpsDay and StocksDay are nil for an account of another market.
	*PerpsDay
	*StocksDay
}

// A PerpsDay is what only a perps account's day has.
type PerpsDay struct {
	// FundingPaid is a part of the realized P&L, and is negative if more was received.
	FundingPaid money.Amount `json:"funding_paid"`
	// Liquidations are among the fills.
	Liquidations int64 `json:"liquidations"`
}

// A StocksDay is what only a stocks account's day has.
type StocksDay struct {
	// Dividends are a part of the realized P&L.
	Dividends money.Amount `json:"dividends"`
}

func (d *Day) describe(currency account.Currency) string {
	title, equity := "Summary of "+d.Date, "equity unknown while a position has no live price"
	if !d.Ended {
		title += " so far"
	}
	if d.Equity != nil {
		equity = fmt.Sprintf("equity %s %s", d.Equity.Cents(), currency)
	}
	if d.PnL != nil {
		equity += ", " + signed(*d.PnL) + " on the day"
	}
	trading := fmt.Sprintf("fills %d (realized %s, fees %s)", d.Fills, signed(d.RealizedPnL), d.Fees.Cents())
	if d.PerpsDay != nil {
		direction := "paid"
		if d.FundingPaid.IsNegative() {
			direction = "received"
		}
		trading += fmt.Sprintf(", funding %s %s, liquidations %d",
			direction, d.FundingPaid.Abs().Cents(), d.Liquidations)
	}
	if d.StocksDay != nil {
		trading += ", dividends " + d.Dividends.Cents()
	}
	return fmt.Sprintf("%s: %s; %s, cancels %d, trips %d, wrong claims %d.",
		title, equity, trading, d.Cancels, d.Trips, d.WrongClaims)
}

// summarize leaves each live account a notice of the day that began at a midnight, or of its day so far
// if that is zero. As a notice, a summary is delivered as surely as any other alert.
func (w *Watcher) summarize(ctx context.Context, s scope, midnight time.Time) (err error) {
	for _, a := range s.accounts {
		// A replay has no day that ends, so it gets a summary only when it is asked for by name.
		if a.State.Replay == nil || s.only != "" && midnight.IsZero() {
			err = errors.Join(err, w.addSummary(ctx, s, a.Name, midnight))
		}
	}
	return err
}

func (w *Watcher) addSummary(ctx context.Context, s scope, name string, midnight time.Time) error {
	day, err := w.sumUp(ctx, s.books, name, midnight)
	if err != nil {
		return err
	}
	notice := ledger.Notice{Kind: ledger.DaySummary}
	if day.Ended {
		notice.Label = day.Date // Several watches may see the same day end.
	}
	if notice.Body, err = json.Marshal(day); err != nil {
		return err
	}
	readers := []string{w.printer(s.books).name}
	if s.isPosted(name) {
		readers = append(readers, poster(s.books).name)
	}
	return s.books.Update(ctx, name, func(tx *ledger.Tx) error {
		for _, notice.Reader = range readers {
			if err := tx.AddNotice(notice); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w *Watcher) sumUp(ctx context.Context, books *ledger.Ledger, name string, midnight time.Time) (*Day, error) {
	now, err := w.Service.Value(ctx, name)
	if err != nil {
		return nil, err
	}
	day := &Day{Ended: !midnight.IsZero(), Equity: now.Equity}
	switch now.State.Market {
	case account.Perps:
		day.PerpsDay = &PerpsDay{}
	case account.Stocks:
		day.StocksDay = &StocksDay{}
	}
	if !day.Ended {
		midnight = now.Now.Truncate(dayLength)
	}
	day.Date = midnight.Format(time.DateOnly)
	end := midnight.Add(dayLength)
	if next := now.Today; next.Date == end.Format(time.DateOnly) && next.StartBasis == account.AtMidnight {
		day.Equity = next.StartEquity // The process may have slept through midnight.
	}

	var before, last int64
	err = books.View(ctx, name, func(tx *ledger.Tx) error {
		tally, err := session.TallyClaims(tx, midnight, end)
		day.WrongClaims, last = tally.Wrong, tx.State.Seq
		before = int64(sort.Search(int(last), func(i int) bool {
			entry, unreadable := tx.Entry(int64(i) + 1)
			err = errors.Join(err, unreadable)
			return err != nil || !entry.Time.Before(midnight)
		}))
		return err
	})
	if err != nil {
		return nil, err
	}
	start, err := day.countUntil(end, books.Pages(ctx, name, before, last))
	if start == nil && day.Fills == 0 && len(now.State.Positions) == 0 {
		start = day.Equity // A day of cash alone has no recorded start.
	}
	if start != nil && day.Equity != nil {
		day.PnL = new(day.Equity.Sub(*start))
	}
	return day, err
}

// countUntil adds up the entries before the day's end, and returns the equity that the day began with.
func (d *Day) countUntil(end time.Time, pages iter.Seq2[[]ledger.Parsed, error]) (start *money.Amount, _ error) {
	for page, err := range pages {
		if err != nil {
			return nil, err
		}
		for _, row := range page {
			if row.Err != nil {
				return nil, fmt.Errorf("entry %d cannot be read (%w). Run attest verify", row.Seq, row.Err)
			} else if !row.Entry.Time.Before(end) {
				return start, nil
			}
			switch e := row.Entry.Event.(type) {
			case account.Reset:
				start = &e.Balance
			case account.DayStarted:
				// A resume starts the limit's day again, but the loss before it was still the day's.
				if start == nil && e.Date == d.Date {
					start = &e.Equity
				}
			default:
				d.count(e)
			}
		}
	}
	return start, nil
}

func (d *Day) count(event account.Event) {
	switch e := event.(type) {
	case account.Filled:
		d.Fills, d.Fees, d.RealizedPnL = d.Fills+1, d.Fees.Add(e.Fee), d.RealizedPnL.Add(e.Realized)
		if e.Order.Liquidation {
			d.Liquidations++
		}
	case account.Funded:
		d.FundingPaid, d.RealizedPnL = d.FundingPaid.Add(e.Paid), d.RealizedPnL.Sub(e.Paid)
	case account.Dividend:
		d.Dividends, d.RealizedPnL = d.Dividends.Add(e.Amount), d.RealizedPnL.Add(e.Amount)
	case account.WrittenOff:
		d.RealizedPnL = d.RealizedPnL.Sub(e.Cost)
	case account.Cancelled:
		d.Cancels++
	case account.Tripped, account.DrawdownTripped:
		d.Trips++
	}
}
