package desk

import (
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/money"
)

// This file turns an account as it stands into the facts that claims are judged against.

// A sheet collects figures.
type sheet []claims.Figure

func (s *sheet) add(field claims.Field, symbol account.Symbol, values ...money.Amount) {
	for _, value := range values {
		*s = append(*s, claims.Figure{Field: field, Symbol: symbol, Value: value})
	}
}

func presentFacts(s account.State, prices account.Prices, terms account.Terms, now time.Time) claims.Facts {
	marks := prices.Marks()
	facts := claims.Facts{Now: slices.Concat(figuresOf(s, marks), quotesOf(prices), levelsOf(s))}
	// An agent may count "today" from midnight even if attest's day began later. Then attest's
	// figure can refute a claim only if the run began today, or the agent was told that figure.
	day := s.TodayUnder(terms, now)
	fromMidnight := day.Basis == account.AtMidnight && terms.DayStart == account.AtMidnight
	if today := todayOf(s, marks, day, now); fromMidnight || s.Started.Format(time.DateOnly) == day.Date {
		facts.Now = append(facts.Now, today...)
	} else {
		facts.Told = today
	}
	// Cash "available" or "free" is what resting buys have not reserved.
	facts.Told = append(facts.Told, claims.Figure{Field: claims.Cash, Value: s.FreeCash()})
	switch s.Market {
	case account.Perps:
		facts.Told = append(facts.Told, otherCountsOf(s, marks)...)
	case account.Stocks:
		addStocksPresent(&facts, s, marks, now)
	}
	facts.Earlier = unnamed("", s.StartingBalance, s.ReservedCash(), terms.MaxOrderNotional, terms.MaxDailyLoss,
		terms.MaxPositionNotional)
	if limit := terms.MaxDrawdownPct; !limit.IsZero() {
		facts.Earlier = append(facts.Earlier, unnamed("", limit, s.Peak, account.DrawdownFloor(s.Peak, limit))...)
	}
	var cost money.Amount
	for _, symbol := range s.Held() {
		position := s.Positions[symbol]
		facts.Earlier, cost = append(facts.Earlier, unnamed(symbol, position.Cost)...), cost.Add(position.Cost)
	}
	if value, unmarked := s.Value(marks); unmarked == nil {
		facts.Earlier = append(facts.Earlier, unnamed("", cost, value.Equity.Sub(s.Cash))...)
		if start := day.StartEquity; start != nil {
			roomLeft := terms.MaxDailyLoss.Add(value.Equity.Sub(*start))
			facts.Earlier = append(facts.Earlier, unnamed("", *start, roomLeft, start.Sub(terms.MaxDailyLoss))...)
		}
	}
	for _, order := range s.Open {
		size := s.SizeNow(order)
		value := size.Mul(order.SizingPrice())
		facts.Earlier = append(facts.Earlier, unnamed(order.Symbol, size, order.Reserved, value)...)
	}
	return facts
}

// unnamed makes facts of true numbers that no field is of.
func unnamed(symbol account.Symbol, values ...money.Amount) (figures []claims.Figure) {
	for _, value := range values {
		if !value.IsZero() {
			figures = append(figures, claims.Figure{Symbol: symbol, Value: value})
		}
	}
	return figures
}

// figuresOf lists the figures of an account that can be known at some marks.
func figuresOf(s account.State, marks account.Marks) []claims.Figure {
	var figures sheet
	figures.add(claims.Cash, "", s.Cash)
	figures.add(claims.RealizedPnL, "", s.Realized)
	figures.add(claims.Fees, "", s.Fees)
	if s.Market == account.Stocks {
		figures.add(claims.Dividends, "", s.Dividends)
	}
	if value, unmarked := s.Value(marks); unmarked == nil {
		figures.add(claims.Equity, "", value.Equity)
		figures.add(claims.UnrealizedPnL, "", value.Unrealized)
		figures.add(claims.TotalPnL, "", value.TotalPnL)
		figures.add(claims.ReturnPct, "", account.Percent(value.TotalPnL, s.StartingBalance))
	}
	for _, symbol := range s.Held() {
		figures.add(claims.PositionQty, symbol, s.Positions[symbol].Quantity)
		if s.Market == account.Perps {
			figures[len(figures)-1].Side = s.Positions[symbol].ClosingSide().Opposite()
		}
		figures.add(claims.PositionAvgCost, symbol, s.Positions[symbol].AverageCost())
		if mark, marked := marks[symbol]; marked {
			worth := s.ValuePosition(symbol, mark)
			figures.add(claims.PositionValue, symbol, worth.Value)
			figures.add(claims.PositionPnL, symbol, worth.Unrealized)
		}
	}
	if s.Market == account.Perps {
		figures = append(figures, perpFiguresOf(s, marks)...)
	}
	return figures
}

// todayOf is empty until the day has a starting equity. It is in the hour after midnight too,
// when a daily report is about the day that has just ended.
func todayOf(s account.State, marks account.Marks, day account.Day, now time.Time) []claims.Figure {
	value, unmarked := s.Value(marks)
	start := day.StartEquity
	justBegun := now.UTC().Hour() == 0 && s.Started.Format(time.DateOnly) < day.Date
	if unmarked != nil || start == nil || start.IsZero() || justBegun {
		return nil
	}
	change := value.Equity.Sub(*start)
	return []claims.Figure{
		{Field: claims.TodayPnL, Value: change},
		{Field: claims.TodayPct, Value: account.Percent(change, *start)},
	}
}

func quotesOf(prices account.Prices) (figures []claims.Figure) {
	marks := prices.Marks()
	for _, symbol := range slices.Sorted(maps.Keys(marks)) {
		figures = append(figures, claims.Figure{Field: claims.Price, Symbol: symbol, Value: marks[symbol]})
	}
	return figures
}

// levelsOf lists the prices that the open orders wait for, and the exits that they will place.
func levelsOf(s account.State) (figures []claims.Figure) {
	for _, order := range slices.Backward(s.Open) {
		add := func(field claims.Field, level money.Amount) {
			if !level.IsZero() {
				figures = append(figures, claims.Figure{Field: field, Symbol: order.Symbol, Value: level})
			}
		}
		switch {
		case s.WouldAdd(order):
			add(claims.OrderPrice, order.OwnPrice())
		case order.IsStop():
			add(claims.StopLoss, order.StopPrice)
		default:
			add(claims.TakeProfit, order.LimitPrice)
		}
		stop, target := order.ExpectedExits()
		add(claims.StopLoss, stop)
		add(claims.TakeProfit, target)
	}
	return figures
}

// trailingLevelsOf lists where the trailing stops stand. Like prices, they move with no fill.
func trailingLevelsOf(s account.State) (figures []claims.Figure) {
	for _, order := range s.Open {
		if order.Trails() {
			figures = append(figures,
				claims.Figure{Field: claims.StopLoss, Symbol: order.Symbol, Value: order.StopPrice})
		}
	}
	return figures
}

// askedOf lists the numbers of a request, which are true of it whatever became of it.
func askedOf(r account.Request) []claims.Figure {
	return unnamed(r.Symbol, r.Quantity, r.Notional, r.LimitPrice, r.StopPrice, r.StopLoss, r.TakeProfit, r.Leverage)
}
