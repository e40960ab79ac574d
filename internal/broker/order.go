package broker

import (
	"cmp"
	"context"
	"errors"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/session"
)

// A Ticket is a request and how to treat it.
type Ticket struct {
	account.Request
	// DryRun decides the order and stores nothing.
	DryRun bool
	// RetryID becomes the client_order_id of a request that has none, so that a
	// door can retry safely. The duplicate guard still applies.
	RetryID string
}

// An Outcome is what became of a ticket.
type Outcome struct {
	Refusal *account.Refusal
	// Order is the order as it stands. Beside a refusal it is the one whose
	// client_order_id was reused, if any. A preview has no hash.
	Order    *ledger.OrderEntry
	Replayed bool
	// Exits are the stop-loss and take-profit that the order placed just now.
	Exits []ledger.OrderEntry
}

// Place decides an order and, unless it is a dry run, stores what follows.
func (b *Broker) Place(ctx context.Context, t Ticket) (Outcome, error) {
	outcome, err := b.placeAtHand(ctx, t)
	if errors.Is(err, errFetchAgain) {
		outcome, err = b.place(ctx, t)
	}
	if err != nil || !outcome.Replayed || t.DryRun {
		return outcome, err
	}
	// The first attempt may have died between writing the order and syncing it.
	return outcome, b.Update(ctx, func(tx *ledger.Tx) error {
		tx.Flush()
		return nil
	})
}

// placeAtHand goes straight to the transaction when there is nothing to fetch,
// as on a busy server. Otherwise it does nothing, and returns errFetchAgain.
func (b *Broker) placeAtHand(ctx context.Context, t Ticket) (outcome Outcome, err error) {
	_, quoted := b.Feed.AtHand(market.Want{Symbol: t.Symbol})
	if !quoted || t.DryRun || b.Settings.Terms.FillModel != account.TopOfBook {
		return outcome, errFetchAgain
	}
	err = b.Update(ctx, func(tx *ledger.Tx) (err error) {
		if err := ctx.Err(); err != nil {
			return err // A caller who has left trades nothing.
		}
		if len(tx.State.Open) > 0 || tx.State.Replay != nil {
			return errFetchAgain
		}
		prices, complete := b.Feed.AtHand(b.wants(append(tx.State.Held(), t.Symbol))...)
		if !complete || len(prices.Live(tx.Now, b.terms().MaxQuoteAge()).Missing) > 0 {
			return errFetchAgain
		}
		outcome, err = b.decide(tx, t, prices)
		return err
	})
	return outcome, err
}

// place makes the checks that need no price, settles, fetches and then decides.
func (b *Broker) place(ctx context.Context, t Ticket) (outcome Outcome, err error) {
	decided := false
	err = b.View(ctx, func(tx *ledger.Tx) error {
		request, in, earlier, err := b.inputs(tx, t)
		if err != nil {
			return err
		}
		var decision account.Decision
		decision, decided = account.Screen(tx.State, request, in)
		outcome = Outcome{Refusal: decision.Refusal, Order: earlier, Replayed: decision.Retry}
		return nil
	})
	if err != nil || decided {
		return outcome, err
	}

	access, settle := b.Ledger.Update, b.CatchUp
	if t.DryRun {
		access, settle = b.Ledger.View, b.Settle
	}
	if err := settle(ctx); err != nil {
		return Outcome{}, err
	}
	if b.Behind != "" {
		return Outcome{Refusal: b.refuseBehind()}, nil
	}
	err = b.withPrices(ctx, access, t.Symbol, func(tx *ledger.Tx, prices account.Prices) (err error) {
		outcome, err = b.decide(tx, t, prices)
		return err
	})
	return outcome, err
}

func (b *Broker) decide(tx *ledger.Tx, t Ticket, prices account.Prices) (Outcome, error) {
	request, in, earlier, err := b.inputs(tx, t)
	if err != nil {
		return Outcome{}, err
	}
	in.Prices = prices
	decision := account.Decide(tx.State, request, in)
	outcome := Outcome{Refusal: decision.Refusal, Order: earlier, Replayed: decision.Retry}
	if t.DryRun {
		if order, accepted := (ledger.Entry{Event: decision.Accepted}).AsOrder(); accepted {
			outcome.Order = &order
		}
		return outcome, nil
	}

	entries, err := tx.Append(decision.Events...)
	if err != nil || decision.Accepted == nil {
		return outcome, err
	}
	accepted, _ := decision.Accepted.Standing()
	for _, entry := range entries {
		switch order, ok := entry.AsOrder(); {
		case ok && order.Order.ID == accepted.ID:
			outcome.Order = &order
		case ok && order.Order.Parent == accepted.ID:
			outcome.Exits = append(outcome.Exits, order)
		}
	}
	tx.NoteMarks(prices.Marks())
	return outcome, session.In(tx, b.Session).NoteAccepted(accepted)
}

// inputs looks up what the ledger knows of a ticket.
func (b *Broker) inputs(tx *ledger.Tx, t Ticket) (request account.Request, in account.Inputs, earlier *ledger.OrderEntry, err error) {
	request, in = t.Request, account.Inputs{Now: tx.Now, Terms: b.terms()}
	request.ClientOrderID = cmp.Or(t.ClientOrderID, t.RetryID)
	if request.ClientOrderID != "" {
		earlier, err = tx.OrderByClientID(request.ClientOrderID)
		if earlier != nil {
			in.Earlier = &earlier.Order
		}
	}
	if err == nil && t.ClientOrderID == "" && b.Settings.DedupeWindow > 0 {
		in.Duplicate, err = session.In(tx, b.Session).DuplicateOf(request, b.Settings.DedupeWindow)
	}
	return request, in, earlier, err
}
