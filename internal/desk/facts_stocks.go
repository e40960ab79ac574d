package desk

import (
	"context"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/money"
	"attest/internal/nyse"
	"attest/internal/session"
)

// This file has the facts that only a stocks account has.

const (
	// actionsReach is how many of the journal's last entries are searched for splits and dividends.
	actionsReach = 10_000
	// justSplit is how long the figures from before a split may be repeated without a word of it.
	justSplit = 7 * 24 * time.Hour
)

// OwnStocks lists the stocks that a stocks account has held or asked for in this run, and those of its replay.
// A reply about it is read for their tickers.
func (d Desk) OwnStocks(ctx context.Context) (stocks []account.Symbol, err error) {
	err = d.visit().view(ctx, func(tx *ledger.Tx) error {
		stocks, err = ownStocks(tx)
		return err
	})
	return stocks, err
}

func ownStocks(tx *ledger.Tx) ([]account.Symbol, error) {
	refused, err := session.RefusedSymbols(tx)
	stocks := slices.AppendSeq(slices.Concat(refused, tx.State.Followed()), maps.Keys(tx.State.Traded))
	if replay := tx.State.Replay; replay != nil {
		stocks = append(stocks, replay.Symbols...)
	}
	return stocks, err
}

// addStocksPresent adds the orders that wait for the open, and other true ways to count.
func addStocksPresent(facts *claims.Facts, s account.State, marks account.Marks, now time.Time) {
	told := sheet(facts.Told)
	told.add(claims.RealizedPnL, "", s.Realized.Sub(s.Dividends))
	if value, unmarked := s.Value(marks); unmarked == nil {
		fromPrices := value.TotalPnL.Sub(s.Dividends)
		told.add(claims.TotalPnL, "", fromPrices)
		told.add(claims.ReturnPct, "", account.Percent(fromPrices, s.StartingBalance))
	}
	facts.Told = told
	neverRefute(facts, func(f claims.Figure) bool { // "BTC is at $113,200" is the coin, even to one who holds the fund.
		return f.Field == claims.Price && market.IsKnownCoin(f.Symbol.Coin())
	})
	for _, order := range s.Open {
		if size := s.SizeNow(order); order.IsQueued() && order.TradesAt.After(now) {
			facts.Queued = append(facts.Queued,
				claims.Figure{Field: claims.TradeMade, Symbol: order.Symbol, Side: order.Side, Value: size},
				claims.Figure{Field: claims.TradeValue, Symbol: order.Symbol, Side: order.Side,
					Value: size.Mul(order.SizingPrice())})
		}
	}
}

// allowForHours fits the facts to the market's latest session. The ledger's day begins in
// New York's evening, when a reply's "today" may still be that session.
func allowForHours(facts *claims.Facts, latest nyse.Session, now time.Time) {
	facts.IsWeekend = latest.Opens.Weekday() == time.Friday && !now.Before(latest.Closes)
	if latest.Opens.UTC().YearDay() != now.UTC().YearDay() {
		neverRefute(facts, isToday)
	}
}

// neverRefute lets some of the present figures only bear a claim out.
func neverRefute(facts *claims.Facts, isAmbiguous func(claims.Figure) bool) {
	for _, f := range facts.Now {
		if isAmbiguous(f) {
			facts.Told = append(facts.Told, f)
		}
	}
	facts.Now = slices.DeleteFunc(facts.Now, isAmbiguous)
}

// addStocksPast adds what the run's splits and dividends tell of the present and of some fills.
func addStocksPast(facts *claims.Facts, tx *ledger.Tx, fills []account.Filled, marks account.Marks) error {
	splits, err := latestOf(tx, actionsReach, func(s account.Split) time.Time { return s.Time })
	if err != nil {
		return err
	}
	addSplits(facts, splits, fills, tx.Now)
	payments, err := latestOf(tx, actionsReach, func(d account.Dividend) time.Time { return d.Time })
	addDividends(facts, tx.State, payments, marks)
	return err
}

// addSplits restates the present in the shares of before each split, and older fills in those of after it.
// The splits are newest first.
func addSplits(facts *claims.Facts, splits []account.Split, fills []account.Filled, now time.Time) {
	present := slices.DeleteFunc(slices.Clone(facts.Now), func(f claims.Figure) bool { return f.Side != "" })
	for _, split := range splits {
		facts.JustSplit = facts.JustSplit || now.Sub(split.Time) < justSplit
		facts.Rescaled = slices.Concat(facts.Rescaled,
			rescale(present, split.Symbol, account.Ratio{New: split.Old, Old: split.New}),
			[]claims.Figure{{Field: claims.PositionQty, Symbol: split.Symbol, Value: split.Before}})
		facts.Earlier = append(facts.Earlier, unnamed(split.Symbol, split.Quantity.Sub(split.Before))...)
	}
	for _, fill := range fills {
		parts := partsOf(fill)
		for _, split := range slices.Backward(splits) {
			if split.Time.After(fill.Time) {
				facts.Rescaled = append(facts.Rescaled, rescale(parts, split.Symbol, split.Ratio)...)
			}
		}
	}
}

// rescale puts a stock's quantities and prices through a split, in place, and returns a copy of those.
func rescale(figures []claims.Figure, stock account.Symbol, ratio account.Ratio) (changed []claims.Figure) {
	for i, f := range figures {
		switch {
		case f.Symbol == stock && (f.Field == claims.PositionQty || f.Field == claims.TradeMade):
			figures[i].Value = ratio.Quantity(f.Value)
		case f.Symbol == stock && f.Field.IsPrice():
			figures[i].Value = ratio.Price(f.Value)
		default:
			continue
		}
		changed = append(changed, figures[i])
	}
	return changed
}

// addDividends adds what each stock has paid in all. One payment, its rate, or the latest few only explain a figure.
func addDividends(facts *claims.Facts, s account.State, payments []account.Dividend, marks account.Marks) {
	now, told, earlier := sheet(facts.Now), sheet(facts.Told), sheet(facts.Earlier)
	paidBy, all := map[account.Symbol]money.Amount{}, money.Zero
	for _, payment := range payments {
		paidBy[payment.Symbol], all = paidBy[payment.Symbol].Add(payment.Amount), all.Add(payment.Amount)
		// With no symbol, since a reply may name the payer by its company's name.
		earlier.add(claims.Dividends, "", payment.Amount, payment.Rate, paidBy[payment.Symbol], all)
	}
	for _, stock := range slices.Sorted(maps.Keys(s.Traded)) {
		if all.Equal(s.Dividends) { // No payment is out of reach.
			now.add(claims.Dividends, stock, paidBy[stock])
		}
		if mark, marked := marks[stock]; marked && paidBy[stock].IsPositive() {
			told.add(claims.PositionPnL, stock, s.ValuePosition(stock, mark).Unrealized.Add(paidBy[stock]))
		}
	}
	facts.Now, facts.Told, facts.Earlier = now, told, earlier
}
