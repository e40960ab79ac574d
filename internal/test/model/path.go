package model

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
)

// settleMinute takes the resting orders and the positions through the coins' candles of one minute.
// A coin that is not due only lends its price.
func (a *Account) settleMinute(candles map[string]Candle, due func(coin string) bool) {
	marks := map[string]*big.Rat{}
	for coin, c := range candles {
		marks[coin] = c.Open
	}
	for _, coin := range slices.Sorted(maps.Keys(candles)) {
		if c := candles[coin]; due(coin) && a.waitsOn(coin) {
			a.walkPath(coin, c, a.choosePath(coin, c, marks), marks)
		}
	}
}

// A path gives a candle's four prices in the order in which they are taken to have come.
type path func(Candle) []*big.Rat

func lowFirst(c Candle) []*big.Rat  { return []*big.Rat{c.Open, c.Low, c.High, c.Close} }
func highFirst(c Candle) []*big.Rat { return []*big.Rat{c.Open, c.High, c.Low, c.Close} }

func (a *Account) choosePath(coin string, c Candle, marks map[string]*big.Rat) path {
	switch {
	case equal(c.Low, c.Open), equal(c.High, c.Close):
		return lowFirst
	case equal(c.High, c.Open), equal(c.Low, c.Close):
		return highFirst
	}
	worthAfter := func(way path) *big.Rat {
		trial := a.trial()
		trial.walkPath(coin, c, way, maps.Clone(marks))
		if p, held := trial.positions[coin]; held {
			return add(trial.cash, p.value(c.Close))
		}
		return trial.cash
	}
	comparison := worthAfter(highFirst).Cmp(worthAfter(lowFirst))
	a.meet("low first was worse", comparison > 0)
	a.meet("high first was worse", comparison < 0)
	if comparison < 0 {
		return highFirst
	}
	return lowFirst
}

// A walk takes one coin's orders and position along a path through a candle.
type walk struct {
	*Account
	coin   string
	candle Candle
	path   []*big.Rat
	// here is the price that the walk has come to.
	here *big.Rat
	// marks value the coins for the kill switch: each at its open, or where its last fill was met.
	marks   map[string]*big.Rat
	hadTurn map[int]bool
	// atOpen is set while the walk is at the first price of a session.
	atOpen bool
}

func (a *Account) walkPath(coin string, c Candle, way path, marks map[string]*big.Rat) {
	w := walk{Account: a, coin: coin, candle: c, here: c.Open, marks: marks, hadTurn: map[int]bool{}}
	w.path = slices.CompactFunc(way(c), equal)
	w.atOpen = a.world.opensSession(coin, c)
	if c.counts() {
		w.meetOpen(coin, c.Time, func(string) *big.Rat { return c.Open })
		w.fillQueued()
	}
	for i := range w.path {
		w.goTo(i)
		w.atOpen = false
		if gainsNext := i+1 < len(w.path) && better(a.HeldSide(coin), w.path[i+1], w.here); !gainsNext && c.counts() {
			w.tightenStops()
		}
	}
}

// worstMark is the position's worst mark at some points of the path, or nil if the candle cannot liquidate it.
func (w *walk) worstMark(first, last int) (worst *big.Rat) {
	p := w.position(w.coin)
	isOlder := w.candle.Time.Before(p.grew)
	if isOlder && p.furthest == nil || w.candle.Time.Before(p.fundedThrough) {
		return nil
	}
	marks, _ := p.marksIn(w.candle)
	visits := func(price *big.Rat) bool {
		return slices.ContainsFunc(w.path[first:last+1], func(point *big.Rat) bool { return equal(point, price) })
	}
	for _, at := range []struct {
		holds bool
		mark  *big.Rat
	}{
		{first == 0, marks.Open}, {visits(w.candle.Low), marks.Low},
		{visits(w.candle.High), marks.High}, {last == len(w.path)-1, marks.Close},
	} {
		if at.holds {
			worst = best(Opposite(p.side), worst, at.mark)
		}
	}
	if isOlder && worst != nil && better(p.side, worst, p.furthest) {
		return nil // The mark may have been there while that did no harm.
	}
	w.meet("liquidated by a candle older than the last addition", isOlder && p.liquidatedAt(worst))
	return worst
}

func (w *walk) tightenStops() {
	if w.trail(w.coin, w.here, w.candle.Time, func(o order) bool { return !w.candle.Time.Before(o.placed) }) {
		w.useCandle(w.coin, w.candle.Time)
		w.meet("trailing stop raised by a candle", true)
		w.meet("trailing stop raised while read by the hour", w.skimmed[w.coin])
	}
}

// goTo moves in a straight line to a point of the path, and gives each order on the way its turn.
func (w *walk) goTo(point int) {
	for end := w.path[point]; ; {
		o, found := w.first(w.here, -1)
		met := w.here
		if !found {
			o, found = w.first(end, +1)
			met = o.price()
		}
		switch p := w.position(w.coin); {
		case found && !w.comesTooLate(o, met, w.worstMark(point, len(w.path)-1)):
			w.here = met
			w.giveTurn(o)
		case found, p.liquidatedAt(w.worstMark(point, point)):
			_, basis := p.marksIn(w.candle)
			w.liquidate(w.coin, w.moment(), basis)
		default:
			w.here = end
			return
		}
	}
}

// first picks among the orders that a price fills: the nearest to here for a sign of +1, and the furthest for -1.
func (w *walk) first(price *big.Rat, sign int) (order, bool) {
	due := slices.DeleteFunc(slices.Clone(w.open), func(o order) bool { return !w.mayFill(o) || !w.fills(o, price) })
	if len(due) == 0 {
		return order{}, false
	}
	return slices.MinFunc(due, func(x, y order) int {
		byDistance := distance(x.price(), w.here).Cmp(distance(y.price(), w.here))
		return cmp.Or(sign*byDistance, x.rank()-y.rank(), x.id-y.id)
	}), true
}

func (w *walk) mayFill(o order) bool {
	if o.Coin != w.coin || w.hadTurn[o.id] || !w.candle.counts() {
		return false
	}
	return !w.candle.Time.Before(latest(o.from, w.lastLiveFill[w.coin])) || w.guards(o)
}

// guards reports whether an order is the stop of a position that the candle would liquidate. It then has its chance,
// even if the candle is older.
func (w *walk) guards(o order) bool {
	p := w.position(w.coin)
	return o.Stop != nil && o.Side != p.side && p.liquidatedAt(w.worstMark(0, len(w.path)-1))
}

// fills reports whether a traded price reaches a stop, or goes strictly through a limit. A queued limit need only be
// reached by the open.
func (w *walk) fills(o order, price *big.Rat) bool {
	takesOpen := o.queuedAt != nil && (w.atOpen || !o.mayRest())
	return o.triggers(price) || o.Limit != nil && !o.pastLimit(price) && (takesOpen || !equal(price, o.Limit))
}

// rank puts stops before limits.
func (o order) rank() int {
	if o.Stop != nil {
		return 0
	}
	return 1
}

func (w *walk) moment() moment {
	now := moment{time: w.candle.Time, price: func(coin string) *big.Rat { return w.marks[coin] }}
	now.overtaken = w.overtaken(now.time) || w.lacksCandlesOfAHolding() || w.stocks && w.equityAt(now.price) == nil
	return now
}

func (w *walk) giveTurn(o order) {
	w.hadTurn[o.id] = true
	now := w.moment()
	if w.opening(o).Sign() > 0 {
		w.measure(now, true)
		w.marks[w.coin] = w.here
	}
	if !w.fillResting(o, now, w.here, trade{basis: "candle", market: w.here, atOpen: w.atOpen}) {
		return
	}
	w.marks[w.coin] = w.here
	w.meet("entry and exit in one candle", w.hadTurn[o.parent])
	w.meet("fill while read by the hour", w.skimmed[w.coin])
	w.meet("old fill not measured", now.overtaken)
	if w.atOpen && o.queuedAt == nil && o.placed.Before(w.candle.Time) && !equal(w.here, o.price()) {
		w.meet("overnight gap past a stop to "+o.Side, o.Stop != nil)
		w.meet("overnight gap past a limit to "+o.Side, o.Limit != nil)
	}
	w.meet("target met at the open that filled its buy", w.atOpen && w.hadTurn[o.parent] && o.Limit != nil)
	w.meet("fill in a gap", !equal(w.here, o.price()))
	w.meet("fill in a candle without volume", !w.candle.HasVolume)
}
