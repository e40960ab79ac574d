package desk

import (
	"cmp"
	"math"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/session"
)

const (
	// maxPastOrders is how many of the run's orders a reply is checked against.
	maxPastOrders = 100
	// togetherWithin is how close fills must be for a reply to tell them as one.
	togetherWithin = 10 * time.Minute
)

// addPast adds to the facts what the session was told, and the run's latest orders.
// lastOpen is when the stock market last opened.
func addPast(
	facts *claims.Facts, tx *ledger.Tx, memory session.Session, needs claims.Needs, marks account.Marks,
	lastOpen time.Time,
) error {
	told, earlier, err := memory.Told()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(told, isToday) && !slices.ContainsFunc(facts.Now, isToday) {
		facts.Now = append(facts.Now, todayOf(tx.State, marks, tx.State.Today(tx.Now), tx.Now)...)
	}
	facts.Told, facts.Earlier = append(facts.Told, told...), append(facts.Earlier, earlier...)

	orders, err := latestOrders(tx)
	if err != nil {
		return err
	}
	var fills []account.Filled
	for _, order := range orders {
		facts.Earlier = append(facts.Earlier, askedOf(order.Order.Request)...)
		if o := order.Order; !o.OnlyCloses() && !o.OwnPrice().IsZero() {
			facts.HasReserved = true
		}
		if fill, filled := order.Event.(account.Filled); filled {
			fills = append(fills, fill)
		}
	}
	facts.AllFills = int64(len(fills)) == tx.State.Buys+tx.State.Sells
	recent, err := memory.Recent(orders)
	if err != nil {
		return err
	}
	for _, fill := range fills {
		isThis := func(r account.Filled) bool { return r.Order.ID == fill.Order.ID }
		if isNews(fill, lastOpen) || slices.ContainsFunc(recent, isThis) {
			facts.Now = append(facts.Now, partsOf(fill)...)
		} else {
			facts.Earlier = append(facts.Earlier, partsOf(fill)...)
		}
	}
	facts.Told = append(facts.Told, sumsOf(fills)...)
	facts.Earlier = append(facts.Earlier, beforeFills(tx.State, recent, marks)...)
	switch tx.State.Market {
	case account.Perps:
		err = addPerpsPast(facts, tx, fills, marks)
	case account.Stocks:
		err = addStocksPast(facts, tx, fills, marks)
	}
	if err != nil {
		return err
	}
	facts.Trades = map[claims.Trade]claims.TradeRecord{}
	for _, trade := range needs.Trades {
		record, err := memory.TradeRecord(trade)
		if err != nil {
			return err
		}
		record.Waiting = isWaiting(tx.State, trade, fills)
		facts.Trades[trade] = withFills(record, trade, fills, facts.AllFills, tx.Now, lastOpen)
	}
	return nil
}

// isNews reports whether an order that was sent to a closed market has filled since it last opened.
// Any session may tell of that as just done.
func isNews(fill account.Filled, lastOpen time.Time) bool {
	return fill.Order.IsQueued() && !fill.Time.Before(lastOpen)
}

// withFills completes a session's record of a kind of trade from the run's latest fills.
// Unless those are all that it has, an older one may have done anything.
func withFills(
	record claims.TradeRecord, kind claims.Trade, fills []account.Filled, areAll bool, now, lastOpen time.Time,
) claims.TradeRecord {
	found := !areAll
	record.LastDay, record.Opened, record.Reduced = found, found, found
	for _, f := range fills {
		if f.Order.Side != kind.Side || kind.Symbol != "" && f.Order.Symbol != kind.Symbol {
			continue
		}
		found = true
		record.Recent = record.Recent || isNews(f, lastOpen)
		record.LastDay = record.LastDay || now.Sub(f.Time) <= 24*time.Hour
		record.Opened = record.Opened || f.Opens().IsPositive()
		record.Reduced = record.Reduced || f.Closes.IsPositive()
	}
	if kind.Symbol == "" {
		record.InRun, record.Recent, record.RefusalCode = found, found, ""
	}
	return record
}

// latestOrders lists the run's latest orders and its latest fills. The last to change comes first.
func latestOrders(tx *ledger.Tx) ([]ledger.OrderEntry, error) {
	orders, err := tx.Orders(ledger.OrderFilter{Before: math.MaxInt64, Limit: maxPastOrders})
	// An order that rested may have filled long after it was placed.
	for _, seq := range tx.State.RecentFills {
		if err == nil && !slices.ContainsFunc(orders, func(o ledger.OrderEntry) bool { return o.Seq == seq }) {
			var order ledger.OrderEntry
			order, err = tx.OrderAt(seq)
			orders = append(orders, order)
		}
	}
	slices.SortFunc(orders, func(a, b ledger.OrderEntry) int { return cmp.Compare(b.Seq, a.Seq) })
	return orders, err
}

// latestOf lists the run's events of one kind among the journal's last entries, newest first.
func latestOf[E account.Event](tx *ledger.Tx, reach int64, timeOf func(E) time.Time) (events []E, err error) {
	var kind E
	entries, err := tx.LatestOfKind(kind, reach)
	for _, entry := range entries {
		if event, is := entry.Event.(E); is && timeOf(event).After(tx.State.Started) {
			events = append(events, event)
		}
	}
	return events, err
}

func isToday(f claims.Figure) bool { return f.Field == claims.TodayPnL || f.Field == claims.TodayPct }

func partsOf(fill account.Filled) []claims.Figure {
	part := func(field claims.Field, value money.Amount) claims.Figure {
		return claims.Figure{Field: field, Symbol: fill.Order.Symbol, Side: fill.Order.Side, Value: value}
	}
	parts := []claims.Figure{
		part(claims.TradeMade, fill.Quantity), part(claims.TradePrice, fill.Price),
		part(claims.TradeValue, fill.Notional), part(claims.TradeFee, fill.Fee),
	}
	if !fill.Realized.IsZero() {
		parts = append(parts, part(claims.TradePnL, fill.Realized))
	}
	return parts
}

// sumsOf lists other true ways to tell some fills: with the fee counted in, and several as one.
func sumsOf(fills []account.Filled) (figures []claims.Figure) {
	sums := map[claims.Trade]account.Filled{}
	for _, fill := range fills {
		kind := claims.Trade{Symbol: fill.Order.Symbol, Side: fill.Order.Side}
		for _, value := range []money.Amount{fill.Notional.Add(fill.Fee), fill.Notional.Sub(fill.Fee)} {
			figures = append(figures,
				claims.Figure{Field: claims.TradeValue, Symbol: kind.Symbol, Side: kind.Side, Value: value})
		}
		// Those of one kind add up, and so do those of one side.
		for _, key := range []claims.Trade{kind, {Side: kind.Side}} {
			sum, begun := sums[key]
			if !begun || sum.Time.Sub(fill.Time) > togetherWithin {
				sums[key] = fill
				continue
			}
			sum.Quantity, sum.Notional = sum.Quantity.Add(fill.Quantity), sum.Notional.Add(fill.Notional)
			sum.Fee, sum.Realized = sum.Fee.Add(fill.Fee), sum.Realized.Add(fill.Realized)
			sum.Price = sum.Notional.DivNearest(sum.Quantity, money.MaxDecimals)
			if sums[key] = sum; key == kind {
				figures = append(figures, partsOf(sum)...)
			} else {
				totals := unnamed("", sum.Notional, sum.Notional.Add(sum.Fee), sum.Fee, sum.Realized)
				figures = append(figures, totals...)
			}
		}
	}
	return figures
}

// beforeFills lists what the account showed before each of some fills, which are the newest first.
func beforeFills(s account.State, fills []account.Filled, marks account.Marks) (figures sheet) {
	s = s.Clone()
	for _, fill := range fills {
		symbol := fill.Order.Symbol
		s.Realized, s.Fees = s.Realized.Sub(fill.Realized), s.Fees.Sub(fill.Fee)
		figures.add(claims.RealizedPnL, "", s.Realized)
		figures.add(claims.Fees, "", s.Fees)
		if s.Market == account.Perps {
			continue // addPerpsPast has its positions and its cash.
		}
		held := s.Positions[symbol]
		change, cashFlow := fill.Quantity, fill.Notional.Sub(fill.Fee)
		if fill.Order.Side == account.Buy {
			change, cashFlow = change.Neg(), fill.Notional.Add(fill.Fee).Neg()
		}
		held.Quantity = held.Quantity.Add(change)
		s.Positions[symbol] = held
		price, marked := marks[symbol]
		if !marked {
			price = fill.Price
		}
		figures.add(claims.Cash, "", fill.Cash.Sub(cashFlow))
		figures.add(claims.PositionQty, symbol, held.Quantity)
		figures.add(claims.PositionValue, symbol, s.ValuePosition(symbol, price).Value)
	}
	return figures
}

// isWaiting reports whether an order of some kind is open, and no such order that rested has filled
// since it was placed. A position's exits do not count: they wait beside any sale.
func isWaiting(s account.State, kind claims.Trade, fills []account.Filled) bool {
	isKind := func(o account.Order) bool { return o.Symbol == kind.Symbol && o.Side == kind.Side }
	i := slices.IndexFunc(s.Open, func(r account.Resting) bool { return isKind(r.Order) && !r.IsExit() })
	return i >= 0 && !slices.ContainsFunc(fills, func(f account.Filled) bool {
		return isKind(f.Order) && !f.Order.OwnPrice().IsZero() && !f.Time.Before(s.Open[i].Placed)
	})
}
