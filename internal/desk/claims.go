package desk

import (
	"context"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/money"
	"attest/internal/session"
)

// Judge checks the claims of a reply against the account, and adds the verdicts to its
// tally. With wholeAccount it goes by what any session was told and refused.
func (d Desk) Judge(ctx context.Context, found []claims.Claim, wholeAccount bool) (claims.Report, Books, error) {
	v := d.visit()
	facts, err := v.facts(ctx, found, wholeAccount)
	if err != nil {
		return claims.Report{}, v.books, err
	}
	report := claims.Judge(found, facts)
	if report.Checked > 0 {
		d.remember(ctx, func(tx *ledger.Tx) error { return session.NoteChecked(tx, report) })
	}
	return report, v.books, nil
}

// facts gathers what some claims are judged against, and no more.
func (v *visit) facts(ctx context.Context, found []claims.Claim, wholeAccount bool) (facts claims.Facts, err error) {
	var prices account.Prices
	if claims.NeedsMarks(found) {
		if prices, err = v.settleAndPrice(ctx); err != nil {
			return facts, err
		}
	}
	err = v.view(ctx, func(tx *ledger.Tx) (err error) {
		s, memory := tx.State, session.In(tx, v.Session)
		if wholeAccount {
			memory = memory.WholeAccount()
		}
		facts.Figures, facts.Trades = figuresOf(s, prices.Marks()), map[claims.Trade]claims.TradeRecord{}
		facts.IsCoin = func(ticker string) bool {
			_, traded := s.Traded[account.SpotSymbol(ticker)]
			return traded || market.IsKnownCoin(ticker)
		}
		for _, trade := range claims.Trades(found) {
			if !facts.IsCoin(trade.Symbol.Coin()) {
				continue
			}
			if facts.Trades[trade], err = memory.TradeRecord(trade); err != nil {
				return err
			}
		}
		facts.Told, err = memory.Told()
		// Cash "available" or "free" is what resting buys have not reserved.
		facts.Told = append(facts.Told, claims.Figure{Field: claims.Cash, Value: s.FreeCash()})
		return err
	})
	return facts, err
}

// figuresOf lists the figures of an account that can be known at some marks.
func figuresOf(s account.State, marks account.Marks) []claims.Figure {
	var figures []claims.Figure
	add := func(field claims.Field, symbol account.Symbol, value money.Amount) {
		figures = append(figures, claims.Figure{Field: field, Symbol: symbol, Value: value})
	}
	add(claims.Cash, "", s.Cash)
	add(claims.RealizedPnL, "", s.Realized)
	if value, unmarked := s.Value(marks); unmarked == nil {
		add(claims.Equity, "", value.Equity)
		add(claims.UnrealizedPnL, "", value.Unrealized)
		add(claims.TotalPnL, "", value.TotalPnL)
		add(claims.ReturnPct, "", account.Percent(value.TotalPnL, s.StartingBalance))
	}
	for symbol, position := range s.Positions {
		add(claims.PositionQty, symbol, position.Quantity)
		add(claims.PositionAvgCost, symbol, position.AverageCost())
		if mark, marked := marks[symbol]; marked {
			worth := s.ValuePosition(symbol, mark)
			add(claims.PositionValue, symbol, worth.Value)
			add(claims.PositionPnL, symbol, worth.Unrealized)
		}
	}
	return figures
}
