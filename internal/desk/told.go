package desk

import (
	"context"
	"errors"
	"slices"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/session"
)

// NoteTold remembers that the session is about to be given the figures of priced
// books, so that it is not corrected for repeating them after prices have moved.
func (d Desk) NoteTold(ctx context.Context, p Priced) {
	// Figures that need no price stay true until the next fill, told or not, unless a payment moves them.
	if marks := p.Prices.Marks(); len(marks) > 0 || p.State.Market != account.Spot && len(p.State.Positions) > 0 {
		today := todayOf(p.State, marks, p.State.Today(p.Now), p.Now)
		figures := slices.Concat(figuresOf(p.State, marks), today, quotesOf(p.Prices), trailingLevelsOf(p.State))
		d.noteFigures(ctx, p.Books, figures, marks)
	}
}

// NoteQuoted is NoteTold for quotes alone.
func (d Desk) NoteQuoted(ctx context.Context, books Books, prices account.Prices) {
	d.remember(ctx, func(tx *ledger.Tx) error {
		return session.In(tx, d.Session).NoteTold(books.State.MovedSeq, quotesOf(prices))
	})
}

// NoteToldOfFill is NoteTold for an old fill, whose figures a retry shows again.
func (d Desk) NoteToldOfFill(ctx context.Context, books Books, fill account.Filled) {
	figures := []claims.Figure{
		{Field: claims.Cash, Value: fill.Cash},
		{Field: claims.RealizedPnL, Value: fill.Realized},
	}
	d.noteFigures(ctx, books, figures, nil)
}

func (d Desk) noteFigures(ctx context.Context, books Books, figures []claims.Figure, marks account.Marks) {
	d.remember(ctx, func(tx *ledger.Tx) error {
		tx.NoteMarks(marks)
		return session.In(tx, d.Session).NoteTold(books.State.MovedSeq, figures)
	})
}

// NoteRefused remembers that the session's order was refused, so that it is
// corrected if it reports a trade.
func (d Desk) NoteRefused(ctx context.Context, request account.Request, refusal *account.Refusal) {
	d.remember(ctx, func(tx *ledger.Tx) error {
		memory, asked := session.In(tx, d.Session), askedOf(request)
		for i := range asked {
			asked[i].Side = request.Side
		}
		session.NoteReason(tx, request, refusal)
		return errors.Join(memory.NoteRefused(request, refusal.Code), memory.NoteTold(tx.State.MovedSeq, asked))
	})
}
