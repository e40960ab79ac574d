package account

import (
	"cmp"
	"maps"
	"slices"

	"attest/internal/money"
)

// walkCandle takes one coin's orders, and a perpetual's position, along the path through a candle. If there are
// two paths it takes the one that leaves the account worse off at the close.
func (d *draft) walkCandle(symbol Symbol, candle *SourcedCandle, m moment) {
	var worst *walk
	for _, path := range candle.paths() {
		w := &walk{draft: draft{State: d.Clone()}, symbol: symbol, candle: candle, moment: m, tried: map[int64]bool{}}
		w.moment.marks = maps.Clone(m.marks)
		w.along(path)
		if worst == nil || w.worthAtClose().Below(worst.worthAtClose()) {
			worst = w
		}
	}
	d.State, d.events = worst.State, append(d.events, worst.events...)
	maps.Copy(m.marks, worst.moment.marks)
}

// A walk is the books as one path through a candle would leave them.
type walk struct {
	draft
	symbol Symbol
	candle *SourcedCandle
	moment moment
	// tried holds the orders that have had their turn, whether or not they filled.
	tried map[int64]bool
}

func (w *walk) along(path Path) {
	w.cancelMissedOpen()
	price := path[0]
	for next, end := range path {
		for {
			met, found := w.firstMet(price, end, next == 0)
			if w.liquidationComesFirst(met, found, path, next) {
				w.liquidate(w.symbol, MarketData{Candle: w.candle}, w.moment)
				continue
			}
			if !found {
				break
			}
			price, w.tried[met.order.ID] = met.at, true
			if w.WouldAdd(met.order) {
				// The move from the open to an entry may be what takes the account past its limit.
				w.measure(w.moment, true)
				w.moment.marks[w.symbol] = price
			}
			if w.trigger(met.order, met.trade, MarketData{Candle: w.candle}, path.from(price, next), w.moment) {
				// Valued at the open, what was just bought would show a gain or loss that never was.
				w.moment.marks[w.symbol] = price
			}
		}
		price = end
		w.trailCandle(w.symbol, w.candle, path[next:])
	}
}

// liquidationComesFirst reports whether the position is liquidated before an order is met, or
// with none to meet, on the way to the path's next point.
func (w *walk) liquidationComesFirst(met meeting, found bool, path Path, next int) bool {
	hazard, last := w.hazardOf(w.symbol), next
	if !hazard.strikesIn(&w.candle.Candle) {
		return false
	}
	stance := hazard.stanceIn(&w.candle.Candle)
	if found {
		if !hazard.IsLiquidatedAt(met.at) && !hazard.IsLiquidatedAt(met.trade.Price) {
			return false
		}
		last = len(path) - 1 // Such a fill saves the position from nothing that is still to come.
	}
	return slices.ContainsFunc(w.candle.marksAt(path, next, last), stance.IsLiquidatedAt)
}

// cancelMissedOpen comes before any fill, which may need the cash that it frees.
func (w *walk) cancelMissedOpen() {
	for _, r := range w.queued() {
		if r.Symbol == w.symbol && currentRules.counts(&w.State, &r, &w.candle.Candle) {
			w.cancelMissed(r, w.candle.Open, w.candle.Time)
		}
	}
}

func (w *walk) worthAtClose() money.Amount {
	return w.Cash.Add(w.ValuePosition(w.symbol, w.candle.Close).Value)
}

// A meeting is the path reaching an order.
type meeting struct {
	order Resting
	at    money.Amount
	trade Trade
}

// firstMet finds the order that the price meets first on its way from one point to another.
func (w *walk) firstMet(from, to money.Amount, atOpen bool) (first meeting, found bool) {
	var meetings []meeting
	start, leg := Path{from}.asCandle(), Path{from, to}.asCandle()
	for i := range w.Open {
		r := &w.Open[i]
		if r.Symbol != w.symbol || w.tried[r.ID] || !currentRules.counts(&w.State, r, &w.candle.Candle) {
			continue
		}
		start.OpensSession = atOpen && r.PartOf(&w.candle.Candle).OpensSession
		if price, reached := currentRules.priceInCandle(r, start); reached {
			meetings = append(meetings, meeting{*r, from, currentRules.tradeOf(&w.State, r, price)})
		} else if price, reached := currentRules.priceInCandle(r, leg); reached {
			meetings = append(meetings, meeting{*r, r.OwnPrice(), currentRules.tradeOf(&w.State, r, price)})
		}
	}
	if meetings == nil {
		return meeting{}, false
	}
	// Of equals MinFunc returns the first, which is the oldest.
	return slices.MinFunc(meetings, func(a, b meeting) int {
		return cmp.Or(
			a.at.Sub(from).Abs().Cmp(b.at.Sub(from).Abs()),
			// A market order that waited for the open has no price, and comes before those that have one.
			cmp.Compare(a.order.OwnPrice().Cmp(money.Zero), b.order.OwnPrice().Cmp(money.Zero)),
			b.gap().Cmp(a.gap()),
			cmp.Compare(a.rank(), b.rank()))
	}), true
}

// gap is how far the price has jumped past the order. The furthest would have been met first.
func (m meeting) gap() money.Amount { return m.at.Sub(m.order.OwnPrice()).Abs() }

// rank puts a stop before a limit at the same price, which the path has to go through and not just reach.
func (m meeting) rank() int {
	if m.order.IsStop() {
		return 0
	}
	return 1
}
