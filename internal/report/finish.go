package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/money"
)

// activityMemory is how long the ledger keeps refusals and checked claims.
const activityMemory = 90 * day

// finish measures what is left of the period and works out the figures.
func (w *walk) finish(ctx context.Context) *Report {
	w.advance(ctx, w.to)
	w.keepForTheLastTime()
	first, last := w.history.at(ctx, w.from), w.history.at(ctx, w.to)
	coins := slices.Sorted(maps.Keys(w.stakes))
	if w.toNow {
		last = w.present(ctx, coins)
	}
	marks := w.marksAt(w.to, last)
	w.countHoldings(marks, money.Amount.Add)
	end, worth := w.measure(w.to, last), w.value(marks)
	w.sampleAll(w.to, last)

	r := &Report{
		From: w.from, To: w.to, Run: w.state.Number, Interval: w.history.name(), Trading: w.trading, Conduct: w.conduct,
		Coins: []Coin{}, Unknown: map[string]string{}, Caveats: w.caveats(), Curve: w.curve.points(),
	}
	r.StartEquity = r.known("start_equity", w.start)
	r.EndEquity = r.known("end_equity", worth.equity)
	r.ReturnPct = r.known("return_pct", growth(w.start, end))
	r.MaxDrawdownPct = r.known("max_drawdown_pct", figure{w.equity.worst.drawdownPct(), w.equityGap})
	r.AverageExposurePct = r.known("average_exposure_pct", w.averageOf(w.exposure.all, worth.exposure().all))
	r.WinRatePct = r.known("win_rate_pct", mean(money.Int(100*r.WonTrades), r.ClosedTrades, "no trade was closed"))

	holding := func(symbol account.Symbol) figure { return holdingOf(symbol, first, last) }
	held := holding(w.benchmark)
	r.Benchmark = Benchmark{
		Symbol: w.benchmark, ReturnPct: r.known("benchmark.return_pct", held),
		MaxDrawdownPct: r.known("benchmark.max_drawdown_pct", figure{w.held.worst.drawdownPct(), w.heldGap}),
	}
	// A blind replay must not say whether its benchmark is BTC.
	isCrypto := w.state.Market != account.Stocks
	if isCrypto && w.benchmark.Coin() != bitcoin && !ledger.IsDisguise(w.subject.State.Replay.Recording) {
		held.err = errors.New("the replay has no candles of BTC")
	}
	r.BuyAndHoldPct = r.known("buy_and_hold_pct", held)
	w.addCoins(r, coins, holding)
	switch w.state.Market {
	case account.Perps:
		w.addPerpetuals(r, worth)
	case account.Stocks:
		w.addStocks(r)
	}
	w.addRatios(r)
	w.addTiming(ctx, r)
	r.Verdict = judge(r)
	return r
}

func (w *walk) addRatios(r *Report) {
	r.SharpeRatio = r.known("sharpe_ratio", w.daily.sharpe(w.equityGap))
	r.SortinoRatio = r.known("sortino_ratio", w.daily.sortino(w.equityGap))
	r.ProfitFactor = r.known("profit_factor", w.closings.profitFactor())
	r.AverageWin = r.known("average_win", mean(w.closings.won, r.WonTrades, "no trade was closed at a profit"))
	r.AverageLoss = r.known("average_loss", mean(w.closings.lost, w.closings.losses, noLoss))
}

// addTiming comes last, since it reads more candles and the time for that may run out.
func (w *walk) addTiming(ctx context.Context, r *Report) {
	if w.equityGap == nil {
		w.sampleEarlier(ctx)
	}
	hold := figure{err: cmp.Or(w.equityGap, w.sampleGap)}
	if hold.err == nil {
		r.timing = w.sampler.timing()
		hold = estimate(100 * r.timing.steadyReturn())
	}
	r.EquallyExposedHoldPct = r.known("equally_exposed_hold_pct", hold)
	r.PositionChanges = w.changes.count()
}

func (w *walk) addCoins(r *Report, coins []account.Symbol, holding func(account.Symbol) figure) {
	var total, basket figure
	for _, symbol := range coins {
		s, held := w.stakes[symbol], holding(symbol)
		pnl := figure{s.net, s.err}
		s.PnL = r.known(fmt.Sprintf("coins.%s.pnl", symbol), pnl)
		s.HoldPct = r.known(fmt.Sprintf("coins.%s.hold_pct", symbol), held)
		r.Coins, total, basket = append(r.Coins, s.Coin), total.plus(pnl), basket.plus(held)
	}
	r.TotalPnL = r.known("total_pnl", total)
	if basket.err == nil {
		basket = mean(basket.Amount, int64(len(coins)), "no "+w.state.Market.Wording().Asset+" was traded")
	}
	r.BasketPct = r.known("basket_pct", basket)
}

// averageOf divides a sum over time by the period's trading time. One that has none has only its end.
func (w *walk) averageOf(sum, atEnd money.Amount) figure {
	switch length := w.history.tradingTime(w.from, w.to).Milliseconds(); {
	case w.equityGap != nil:
		return figure{err: w.equityGap}
	case length > 0:
		return figure{Amount: sum.DivNearest(money.Int(length), ratioDecimals)}
	}
	return figure{Amount: atEnd}
}

func (w *walk) caveats() []string {
	caveats := []string{}
	if w.startsAtOpening {
		caveats = append(caveats,
			fmt.Sprintf("The account was opened at %s, so the period starts there.", market.Stamp(w.from)))
	}
	if w.carried != nil {
		caveats = append(caveats, "The period spans a reset. "+
			"Each run goes on from where the last one ended, so the return compounds them all.")
	} else if w.state.Number > 1 {
		caveats = append(caveats, fmt.Sprintf("This is run %d. "+
			"Earlier runs ended in a reset and are not counted; an earlier start takes them in.", w.state.Number))
	}
	if imported := w.subject.Notes.Imported; !imported.IsZero() {
		caveats = append(caveats, "An export holds no refusals or checked claims, "+
			"so only those since the import are counted.")
	} else if w.subject.State.Replay == nil && w.subject.Now.Sub(w.from) > activityMemory {
		caveats = append(caveats, "Refusals and checked claims are kept for 90 days, so older ones may be missing.")
	}
	return caveats
}

// known returns a figure's amount, or notes why it has none.
func (r *Report) known(name string, f figure) *money.Amount {
	if f.err != nil {
		r.Unknown[name] = f.err.Error()
		return nil
	}
	return &f.Amount
}

// holdingOf is the return of buying a coin at one price, and leaving it alone until another.
func holdingOf(symbol account.Symbol, first, last pricer) figure {
	from, fromErr := first(symbol)
	to, toErr := last(symbol)
	return growth(figure{from.heldSince(from.asOf), fromErr}, figure{to.heldSince(from.asOf), toErr})
}

func (f figure) plus(other figure) figure {
	return figure{f.Add(other.Amount), cmp.Or(f.err, other.err)}
}

// growth is the change from one figure to another, as a percentage.
func growth(from, to figure) figure {
	if err := cmp.Or(from.err, to.err); err != nil {
		return figure{err: err}
	} else if from.IsZero() {
		return figure{err: errors.New("the account was worth nothing at the start")}
	}
	return figure{Amount: account.Percent(to.Sub(from.Amount), from.Amount)}
}

func mean(sum money.Amount, count int64, ifNone string) figure {
	if count == 0 {
		return figure{err: errors.New(ifNone)}
	}
	return figure{Amount: sum.DivNearest(money.Int(count), ratioDecimals)}
}
