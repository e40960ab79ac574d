package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// present prices the positions by their marks, so that the result is that of
// get_pnl, and the benchmark and the other coins as the market has them now.
func (w *walk) present(ctx context.Context, coins []account.Symbol) pricer {
	marks := w.subject.Marks
	// In a replay, one coin's file may end a little before another's.
	unmarked := w.history.at(ctx, w.to)
	if w.subject.State.Replay == nil {
		wanted := slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(coins), w.benchmark))))
		unmarked = w.bids(ctx, w.subject.Market.Quotes(ctx, slices.DeleteFunc(wanted, marks.Asked)))
	}
	marked := marks.Marks()
	return func(symbol account.Symbol) (price, error) {
		if mark, known := marked[symbol]; known {
			return w.history.priced(ctx, symbol, mark, w.to)
		} else if marks.Asked(symbol) {
			return price{}, noLivePrice(symbol, marks)
		}
		return unmarked(symbol)
	}
}

func (w *walk) bids(ctx context.Context, prices account.Prices) pricer {
	return func(symbol account.Symbol) (price, error) {
		if quote, quoted := prices.Quotes[symbol]; quoted {
			return w.history.priced(ctx, symbol, quote.Bid, w.to)
		}
		return price{}, noLivePrice(symbol, prices)
	}
}

// marksAt turns prices into those of the shares that the books hold. The present's are that already.
func (w *walk) marksAt(at time.Time, prices pricer) marker {
	return func(symbol account.Symbol) (money.Amount, error) {
		p, err := prices(symbol)
		if w.toNow && at.Equal(w.to) && w.subject.Marks.Asked(symbol) {
			return p.Amount, err
		}
		return p.markOf(w.state.Positions[symbol]), err
	}
}

func noLivePrice(symbol account.Symbol, prices account.Prices) error {
	return fmt.Errorf("%s has no live price (%s)", symbol.Coin(), prices.Why(symbol))
}
