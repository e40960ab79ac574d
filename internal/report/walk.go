package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// These are the usual benchmarks.
const (
	bitcoin = "BTC"
	spy     = "SPY"
)

// ratioDecimals is the scale of account.Percent, which other quotients follow.
const ratioDecimals = 18

// A walk goes through a period in order of time, with the books as they stood.
type walk struct {
	period
	subject   Subject
	history   history
	benchmark account.Symbol
	progress
	// fold is what the walk leaves for the next one.
	fold fold
}

// books are what the journal folds to, whatever the period.
type books struct {
	state account.State
	// head is the hash of the last entry.
	head string
	// moved is when money last moved, and terms are those of the last new order.
	moved time.Time
	terms *account.Terms
	// pins hold each coin's last fill.
	pins map[account.Symbol]pin
	// sunk holds the costs that a position's closed trades are charged with: a perpetual's opening fees
	// and funding, or a stock's dividends as a negative sum.
	sunk map[account.Symbol]money.Amount
}

type pin struct {
	venue string
	price money.Amount
}

// progress is all that a walk has gathered. Its clone must copy whatever is changed in place.
type progress struct {
	books
	// entered is set from the first entry that is not earlier than the period.
	entered bool
	// firstSeq is the reset that the period starts with, if it does.
	firstSeq int64

	trading    Trading
	conduct    Conduct
	perpetuals Perpetuals
	stocks     Stocks
	stakes     map[account.Symbol]*stake

	// next is the close to measure next. It is zero until the period has begun.
	next  time.Time
	start figure
	// bought is the time of the price that the benchmark is held from.
	bought time.Time
	// carried is what the curve stood at when the last reset in the period came.
	// The new run goes on from there, so a reset wipes out no loss.
	carried *figure
	curve   curve
	// equity and held are the drawdowns of the account and of the benchmark. Their
	// gaps say why one of the values on the way was unknown.
	equity, held       drawdown
	equityGap, heldGap error
	// exposure adds up the share of equity at each measurement, times the
	// milliseconds of trading since the one before. measured is the time of the last.
	exposure exposure
	measured time.Time
	daily    dailyReturns
	closings closings

	sampler sampler
	// sampleGap says why the sampler lacks some of a coin's candles.
	sampleGap error
	changes   changeCounter
}

// A figure is an amount, or the reason why it is not known.
type figure struct {
	money.Amount
	err error
}

func newWalk(s Subject, p period) *walk {
	g := chooseGrid(s, p)
	return &walk{
		period: p, subject: s, benchmark: benchmarkOf(&s.State),
		history: history{
			grid: g, read: s.Market.Candles, readActions: s.Market.Actions, start: p.from, end: p.to,
			series: map[account.Symbol]*series{}, lookups: map[account.Symbol]lookup{}, recorded: s.State.Replay != nil,
		},
		progress: progress{
			books:  books{pins: map[account.Symbol]pin{}, sunk: map[account.Symbol]money.Amount{}},
			stakes: map[account.Symbol]*stake{}, measured: p.from, curve: newCurve(p),
			conduct: Conduct{LatestChanges: []Change{}}, perpetuals: Perpetuals{LatestLiquidations: []Liquidation{}},
			daily: newDailyReturns(g), sampler: sampler{slotting: newSlotting(g, p, len(s.State.Traded))},
		},
	}
}

func benchmarkOf(s *account.State) account.Symbol {
	usual := s.Market.Symbol(bitcoin)
	if s.Market == account.Stocks {
		usual = spy
	}
	if s.Replay != nil && !slices.Contains(s.Replay.Symbols, usual) {
		return s.Replay.Symbols[0]
	}
	return usual
}

func (w *walk) stake(symbol account.Symbol) *stake {
	if w.stakes[symbol] == nil {
		w.stakes[symbol] = &stake{Coin: Coin{Symbol: symbol}}
	}
	return w.stakes[symbol]
}

// advance measures the books at the period's start and at each close up to a
// moment. What happens at that very moment comes after.
func (w *walk) advance(ctx context.Context, until time.Time) {
	if w.next.IsZero() {
		prices := w.history.at(ctx, w.from)
		w.countHoldings(w.marksAt(w.from, prices), money.Amount.Sub)
		w.start, w.next = w.measure(w.from, prices), w.history.after(w.from)
		w.sampleAll(w.from, prices)
	}
	for horizon := w.horizon(); !w.next.After(until); {
		ends := ctx.Err() != nil || !w.next.Before(w.to)
		if ends || !w.next.Before(horizon) {
			w.keepForTheLastTime()
		}
		if ends {
			return
		}
		w.measure(w.next, w.history.atClose(ctx, w.next))
		w.sampleClose(ctx, w.next)
		w.next = w.history.after(w.next)
		w.showProgress()
	}
}

// measure adds a moment to the curve, and returns the curve's value there.
func (w *walk) measure(at time.Time, prices pricer) figure {
	s, worth := &sample{at: at}, w.value(w.marksAt(at, prices))
	value := w.onCurve(worth.equity)
	w.equityGap = cmp.Or(w.equityGap, value.err)
	if value.err == nil {
		s.equity = new(w.equity.add(value.Amount))
		w.daily.add(at, value.Amount, at.Equal(w.to))
		w.exposure = w.exposure.plus(worth.exposure(), w.history.tradingTime(w.measured, at).Milliseconds())
	}
	benchmark, err := prices(w.benchmark)
	w.heldGap = cmp.Or(w.heldGap, err)
	if err == nil {
		w.bought = cmp.Or(w.bought, benchmark.asOf)
		s.price = new(benchmark.heldSince(w.bought))
		w.held.add(*s.price)
	}
	w.curve.add(s)
	w.measured = at
	return value
}

func (w *walk) onCurve(equity figure) figure {
	if w.carried == nil {
		return equity
	}
	scaled := equity.Mul(w.carried.Amount).DivNearest(w.state.StartingBalance, ratioDecimals)
	return figure{scaled, cmp.Or(w.carried.err, equity.err)}
}

// endRun values what a reset is about to wipe out.
func (w *walk) endRun(marks marker) {
	w.countHoldings(marks, money.Amount.Add)
	w.carried = new(w.onCurve(w.value(marks).equity))
	for _, t := range w.sampler.tracks {
		t.holding = holding{}
	}
}

// countHoldings adds the value of each position to its stake, or subtracts it.
func (w *walk) countHoldings(marks marker, count func(net, value money.Amount) money.Amount) {
	for symbol := range w.state.Positions {
		mark, err := marks(symbol)
		s := w.stake(symbol)
		s.net, s.err = count(s.net, w.state.ValuePosition(symbol, mark).Value), cmp.Or(s.err, err)
	}
}

// showProgress counts each entry and each candle as one unit of work.
func (w *walk) showProgress() {
	if w.subject.Progress != nil {
		interval := w.history.interval
		done := w.state.Seq + int64(w.measured.Sub(w.from)/interval)
		total := w.subject.State.Seq + int64(w.length()/interval)
		w.subject.Progress(done, total)
	}
}
