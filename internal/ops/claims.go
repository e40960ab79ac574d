package ops

import (
	"context"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/money"
	"attest/internal/session"
)

// Checked is the answer of check_claims.
type Checked struct {
	Claims []Claim `json:"claims"`
	// Notes are the lines to show under the reply, after a blank line.
	Notes []string `json:"notes"`
	Common
}

// A Claim is one figure of a reply, between two byte offsets, with its verdict.
type Claim struct {
	Field   claims.Field    `json:"field"`
	Symbol  *account.Symbol `json:"symbol"`
	Value   money.Amount    `json:"value"`
	Start   int             `json:"start"`
	End     int             `json:"end"`
	Verdict claims.Verdict  `json:"verdict"`
}

func checkClaims() Operation {
	return Operation{
		Name: "check_claims", Role: Agent, run: judgeReply,
		Description: "Check the figures and trades in an agent's reply against the ledger. A host calls it at the end of a turn.",
		Params: []Param{
			{Name: "reply", Type: Text, Description: "The reply, of up to 1 MB. It is not stored."},
			{Name: "whole_account", Type: Flag, Description: "Go by what any session was told and refused, for a host that cannot name the session."},
		},
	}
}

func judgeReply(ctx context.Context, c *call) (Result, error) {
	audience := c.args.flag("whole_account")
	found, err := claims.Find(c.args.values["reply"])
	if err != nil {
		c.args.fail("Nothing was checked: %v.", err)
	}
	if c.args.refusal != nil {
		return Reject(c.args.refusal), nil
	}
	facts, err := c.facts(ctx, found, audience)
	if err != nil {
		return nil, err
	}
	report := claims.Judge(found, facts)
	if report.Checked > 0 {
		c.broker.Remember(ctx, func(tx *ledger.Tx) error { return session.NoteChecked(tx, report) })
	}

	result := &Checked{Claims: []Claim{}, Notes: report.Notes, Common: summarize("Figures checked: %d; wrong: %d.", report.Checked, len(report.Wrong))}
	for _, claim := range report.Claims {
		shown := Claim{claim.Field, nil, claim.Value, claim.Start, claim.End, claim.Verdict}
		if claim.Symbol != "" {
			shown.Symbol = &claim.Symbol
		}
		result.Claims = append(result.Claims, shown)
	}
	return result, nil
}

// facts gathers what some claims are judged against, and no more.
func (c *call) facts(ctx context.Context, found []claims.Claim, audience bool) (facts claims.Facts, err error) {
	var prices account.Prices
	if claims.NeedsMarks(found) {
		if prices, err = c.broker.Mark(ctx); err != nil {
			return facts, err
		}
	}
	err = c.broker.View(ctx, func(tx *ledger.Tx) (err error) {
		s, memory := tx.State, session.In(tx, c.broker.Session)
		if audience {
			memory = memory.WholeAccount()
		}
		facts = claims.Facts{Figures: figuresOf(s, prices.Marks()), Trades: map[claims.Trade]claims.TradeRecord{}, IsCoin: func(ticker string) bool {
			_, traded := s.Traded[account.SpotSymbol(ticker)]
			return traded || market.IsKnownCoin(ticker)
		}}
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
			value := position.Quantity.Mul(mark)
			add(claims.PositionValue, symbol, value)
			add(claims.PositionPnL, symbol, value.Sub(position.Cost))
		}
	}
	return figures
}

// tell remembers figures that the session is about to be given, so that it is
// not corrected for repeating them, and the marks that they rest on.
func (c *call) tell(ctx context.Context, figures []claims.Figure, marks account.Marks) {
	movedSeq := c.broker.Seen.State.MovedSeq
	c.broker.Remember(ctx, func(tx *ledger.Tx) error {
		tx.NoteMarks(marks)
		return session.In(tx, c.broker.Session).NoteTold(movedSeq, figures)
	})
}
