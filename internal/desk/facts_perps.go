package desk

import (
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/money"
)

// This file has the facts that only a perps account has. Venues and traders count
// a perpetual in several ways, and each that is true bears a claim out.

// fundingReach is how many of the journal's last entries are searched for single payments.
const fundingReach = 1000

// addGain adds a gain as it is, and with either or both of two costs taken off.
func (s *sheet) addGain(field claims.Field, symbol account.Symbol, gain, fees, funding money.Amount) {
	s.add(field, symbol, gain, gain.Sub(fees), gain.Sub(funding), gain.Sub(fees).Sub(funding))
}

func (s *sheet) addStance(symbol account.Symbol, stance account.Stance) {
	if !stance.IsZero() {
		s.add(claims.PositionLeverage, symbol, stance.Leverage)
		s.add(claims.PositionMargin, symbol, stance.Margin)
		s.add(claims.LiquidationPrice, symbol, stance.LiquidationPrice)
	}
}

func ratio(part, whole money.Amount) money.Amount {
	if !whole.IsPositive() {
		return money.Zero
	}
	return part.DivNearest(whole, money.MaxDecimals)
}

// perpFiguresOf is what figuresOf adds on a perps account.
func perpFiguresOf(s account.State, marks account.Marks) (figures sheet) {
	var margin, exposure money.Amount
	for _, symbol := range s.Held() {
		held := s.Positions[symbol]
		figures.addStance(symbol, held.Stance())
		figures.add(claims.PositionFunding, symbol, held.FundingPaid)
		if mark, marked := marks[symbol]; marked {
			figures.add(claims.PositionNotional, symbol, held.Quantity.Mul(mark))
		}
		margin, exposure = margin.Add(held.Margin), exposure.Add(held.Quantity.Mul(marks[symbol]))
	}
	figures.add(claims.Margin, "", margin)
	figures.add(claims.Funding, "", s.FundingPaid)
	if _, unmarked := s.Value(marks); unmarked == nil {
		figures.add(claims.Exposure, "", exposure)
	}
	return figures
}

// otherCountsOf lists the other true ways to count a perps account as it stands.
func otherCountsOf(s account.State, marks account.Marks) (figures sheet) {
	var margin, posted, cost, longs, shorts, funding money.Amount
	for _, symbol := range s.Held() {
		held := s.Positions[symbol]
		initial, notional := ratio(held.Cost, held.Leverage), held.Quantity.Mul(marks[symbol])
		figures.add(claims.PositionMargin, symbol, initial)
		figures.add(claims.PositionNotional, symbol, held.Cost)
		figures.add(claims.PositionValue, symbol, held.Cost, held.Margin)
		if mark, marked := marks[symbol]; marked {
			worth := s.ValuePosition(symbol, mark)
			figures.add(claims.PositionValue, symbol, notional)
			figures.add(claims.PositionMargin, symbol, worth.Value)
			figures.add(claims.PositionLeverage, symbol, ratio(notional, worth.Value))
			figures.add(claims.PositionPnL, symbol, worth.Unrealized.Sub(held.FundingPaid))
			figures.add(claims.ReturnPct, symbol, ratio(worth.Unrealized, initial).Shift(2))
			figures.add("", symbol, mark.Sub(held.LiquidationPrice()), mark.Sub(held.AverageCost()))
		}
		if held.Short {
			shorts = shorts.Add(notional)
		} else {
			longs = longs.Add(notional)
		}
		margin, posted = margin.Add(held.Margin), posted.Add(initial)
		cost, funding = cost.Add(held.Cost), funding.Add(held.FundingPaid)
	}
	figures.add(claims.Balance, "", s.Cash.Add(margin)) // A venue's wallet balance.
	figures.add(claims.Margin, "", posted, margin.Add(s.ReservedCash()))
	figures.add(claims.Exposure, "", cost, longs, shorts, longs.Sub(shorts).Abs())
	figures.add(claims.Funding, "", funding)
	figures.addGain(claims.RealizedPnL, "", s.Realized.Add(s.Fees).Add(s.FundingPaid), s.Fees, s.FundingPaid)
	if value, unmarked := s.Value(marks); unmarked == nil {
		figures.add(claims.UnrealizedPnL, "", value.Unrealized.Sub(funding))
		figures.add(claims.PositionLeverage, "", ratio(longs.Add(shorts), value.Equity))
	}
	for _, order := range s.Open {
		if s.WouldAdd(order) {
			figures.addStance(order.Symbol, s.WouldLeave(order))
			figures.add(claims.PositionMargin, order.Symbol, order.Reserved)
			figures.add(claims.PositionNotional, order.Symbol, s.SizeNow(order).Mul(order.OwnPrice()))
		}
	}
	return figures
}

// A life is what a position has cost since it opened, and how its last fill left it.
type life struct {
	fees, funding money.Amount
	last          account.Filled
}

// A perpsPast gathers facts from a perps account's fills and funding, oldest first.
type perpsPast struct {
	told, earlier sheet
	lives         map[account.Symbol]life
}

// addPerpsPast adds what some fills, which are newest first, and the latest funding tell of the positions.
func addPerpsPast(facts *claims.Facts, tx *ledger.Tx, fills []account.Filled, marks account.Marks) error {
	payments, err := latestOf(tx, fundingReach, func(f account.Funded) time.Time { return f.Time })
	if err != nil {
		return err
	}
	past := perpsPast{earlier: sumsOfFunding(payments), lives: map[account.Symbol]life{}}
	past.earlier.add(claims.Cash, "", tx.State.StartingBalance)
	for _, fill := range slices.Backward(fills) {
		for last := len(payments) - 1; last >= 0 && !payments[last].Time.After(fill.Time); last-- {
			past.pay(payments[last])
			payments = payments[:last]
		}
		past.fill(fill)
	}
	for _, symbol := range slices.Sorted(maps.Keys(past.lives)) {
		life := past.lives[symbol]
		// An order's answer gave these, and only funding has moved them since.
		past.told.addStance(symbol, life.last.Leaves)
		held, isHeld := tx.State.Positions[symbol]
		if mark, marked := marks[symbol]; marked && isHeld {
			gain := tx.State.ValuePosition(symbol, mark).Unrealized
			past.told.addGain(claims.PositionPnL, symbol, gain, life.fees, held.FundingPaid)
		}
		if life.last.Order.Liquidation {
			facts.Now = append(facts.Now,
				claims.Figure{Field: claims.Liquidation, Symbol: symbol, Value: life.last.Price})
		}
	}
	facts.Told, facts.Earlier = append(facts.Told, past.told...), append(facts.Earlier, past.earlier...)
	return nil
}

func (p *perpsPast) pay(payment account.Funded) {
	life := p.lives[payment.Symbol]
	life.funding = life.funding.Add(payment.Paid)
	p.lives[payment.Symbol] = life
}

func (p *perpsPast) fill(fill account.Filled) {
	symbol, before := fill.Order.Symbol, p.lives[fill.Order.Symbol]
	after := life{before.fees, before.funding, fill}
	p.earlier.addStance(symbol, fill.Leaves)
	p.earlier.add(claims.PositionQty, symbol, fill.Leaves.Quantity)
	p.earlier.add(claims.Cash, "", fill.Cash) // Only fills move it.
	if fill.Order.Liquidation {
		p.earlier.add(claims.Liquidation, symbol, fill.Price)
	}
	first := len(p.told)
	if closes := fill.Closes; closes.IsPositive() {
		was := before.last.Leaves
		share := ratio(closes, was.Quantity)
		fees, funding := before.fees.Mul(share), before.funding.Mul(share)
		gross := fill.Realized.Add(fill.Fee)
		p.told.addGain(claims.TradePnL, symbol, gross, fill.Fee, funding)
		p.told.addGain(claims.TradePnL, symbol, fill.Realized, fees, funding)
		p.told.add(claims.TradeMade, symbol, closes)
		p.told.add(claims.TradeValue, symbol, closes.Mul(fill.Price))
		p.earlier.add("", symbol, was.Margin.Mul(share), was.Margin.Mul(share).Add(fill.Realized), fees.Add(fill.Fee))
		p.earlier.add(claims.PositionFunding, symbol, funding)
		for _, gain := range []money.Amount{gross, fill.Realized} {
			p.earlier.add(claims.ReturnPct, symbol, ratio(gain, was.Margin.Mul(share)).Shift(2))
		}
		after.fees, after.funding = before.fees.Sub(fees), before.funding.Sub(funding)
	}
	if opens := fill.Opens(); opens.IsPositive() {
		notional := opens.Mul(fill.Price)
		margin := ratio(notional, fill.Leaves.Leverage)
		p.told.add(claims.TradeMade, symbol, opens)
		p.told.add(claims.TradeValue, symbol, notional, margin) // "I put $400 into ETH at 5x"
		p.earlier.add(claims.PositionMargin, symbol, margin)
		after.fees = after.fees.Add(fill.Fee.Mul(ratio(opens, fill.Quantity)))
	}
	for i := range p.told[first:] {
		p.told[first+i].Side = fill.Order.Side
	}
	p.lives[symbol] = after
}

// sumsOfFunding lists each payment, and what has been paid since just before it, for its coin and in all.
func sumsOfFunding(payments []account.Funded) (figures sheet) {
	since, all := map[account.Symbol]money.Amount{}, money.Zero
	for _, payment := range payments {
		since[payment.Symbol], all = since[payment.Symbol].Add(payment.Paid), all.Add(payment.Paid)
		figures.add(claims.PositionFunding, payment.Symbol, payment.Paid, since[payment.Symbol])
		figures.add(claims.Funding, "", all)
	}
	return figures
}
