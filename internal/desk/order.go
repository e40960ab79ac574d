package desk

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

// An Outcome is what became of a ticket or a cancel.
type Outcome struct {
	Refusal *account.Refusal
	// Order is the order as it stands. Beside a refusal it is the one whose
	// client_order_id was reused, if any. A preview has no hash.
	Order *ledger.OrderEntry
	// Retried is set if the ticket repeats Order, and so did nothing.
	Retried bool
	// Exits are the stop-loss and take-profit that the order placed just now.
	Exits []ledger.OrderEntry
	// Equals is an equal order of a moment ago, under another id or from another session.
	Equals *account.Duplicate
}

// Place decides an order and, unless it is a dry run, stores what follows.
func (d Desk) Place(ctx context.Context, t Ticket) (Outcome, Books, error) {
	v := d.visit()
	outcome, err := v.placeAtHand(ctx, t)
	if errors.Is(err, errFetchAgain) {
		outcome, err = v.place(ctx, t)
	}
	if err == nil && outcome.Retried && !t.DryRun {
		// The first attempt may have died between writing the order and syncing it.
		err = v.update(ctx, func(tx *ledger.Tx) error {
			tx.Flush()
			return nil
		})
	}
	return outcome, v.books, err
}

// placeAtHand goes straight to the transaction when there is nothing to fetch,
// as on a busy server. Otherwise it does nothing, and returns errFetchAgain.
func (v *visit) placeAtHand(ctx context.Context, t Ticket) (outcome Outcome, err error) {
	if t.Symbol.Market() == account.Stocks {
		return outcome, errFetchAgain // Whether its price may be used depends on the hour.
	}
	_, quoted := v.Feed.AtHand(market.Pair{Symbol: t.Symbol, ToFill: true})
	if !quoted || t.DryRun || v.Settings.Terms.FillModel != account.TopOfBook {
		return outcome, errFetchAgain
	}
	err = v.update(ctx, func(tx *ledger.Tx) (err error) {
		if err := ctx.Err(); err != nil {
			return err // A caller who has left trades nothing.
		}
		if tx.State.Replay != nil || hasCandlesToSettle(tx) {
			return errFetchAgain
		}
		pinned := v.market()
		pinned.ToFill(t.Symbol)
		prices, complete := v.Feed.AtHand(pinned.Pairs(append(tx.State.Followed(), t.Symbol))...)
		if !complete || v.lacksMidnight(prices) || len(prices.Live(tx.Now, v.terms().MaxQuoteAge()).Missing) > 0 {
			return errFetchAgain
		}
		if tx.State.Reached(prices) != nil {
			return errFetchAgain // A resting order fills only at a source that is known to be trading its coin.
		}
		v.books.Doubts = prices.Warnings()
		outcome, err = v.decide(tx, t, prices)
		return err
	})
	return outcome, err
}

// hasCandlesToSettle reports whether settling would fetch or play anything.
func hasCandlesToSettle(tx *ledger.Tx) bool {
	if !tx.State.NeedsSettling() {
		return false
	}
	progress := tx.Progress()
	for _, coin := range progress.Coins {
		if lagsAt(coin, tx.Now) {
			return true
		}
	}
	return hasDue(progress) || len(progress.Aside) > 0
}

// place makes the checks that need no price, settles, fetches and then decides.
func (v *visit) place(ctx context.Context, t Ticket) (outcome Outcome, err error) {
	decided := false
	err = v.view(ctx, func(tx *ledger.Tx) error {
		q, err := v.question(tx, t)
		if err != nil {
			return err
		}
		var decision account.Decision
		decision, decided = account.Screen(tx.State, q.request, q.inputs)
		outcome = q.outcome(decision)
		return nil
	})
	if err != nil || decided {
		return outcome, err
	}

	// A real order meets the live prices in its own transaction, so history is all that it needs first.
	access, settle := v.Ledger.Update, v.settleHistory
	if t.DryRun {
		access, settle = v.Ledger.View, v.settle
	}
	if err := settle(ctx, t.Symbol); err != nil {
		return Outcome{}, err
	}
	if refusal := v.books.refuseIfBehind(t.Symbol, v.books.State.IncreasesExposure(t.Request)); refusal != nil {
		return Outcome{Refusal: refusal}, nil
	}
	err = v.withPrices(ctx, access, t.Symbol, func(tx *ledger.Tx, prices account.Prices) (err error) {
		outcome, err = v.decide(tx, t, prices)
		return err
	})
	outcome.Refusal = v.books.blameSettling(outcome.Refusal, t.Symbol)
	return outcome, err
}

func (v *visit) decide(tx *ledger.Tx, t Ticket, prices account.Prices) (Outcome, error) {
	q, err := v.question(tx, t)
	if err != nil {
		return Outcome{}, err
	}
	q.inputs.Prices = prices
	decision := account.Decide(tx.State, q.request, q.inputs)
	outcome := q.outcome(decision)
	if decision.Accepted != nil {
		outcome.Equals = tx.EqualOrder(q.request, v.Settings.DedupeWindow)
	}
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
		if order, ok := entry.AsOrder(); ok && order.Order.ID == accepted.ID {
			outcome.Order = &order
		}
	}
	outcome.Exits = exitsOf(accepted.ID, entries)
	tx.NoteMarks(prices.Marks())
	accepted.Request = q.request // A repeat is equal to what was asked, and a trailing stop has gained a price.
	tx.NoteLatest(accepted, v.Settings.DedupeWindow)
	return outcome, session.In(tx, v.Session).NoteAccepted(accepted)
}

// exitsOf picks from some entries those about the exits of an order.
func exitsOf(id int64, entries []ledger.Entry) (exits []ledger.OrderEntry) {
	for _, entry := range entries {
		if order, ok := entry.AsOrder(); ok && order.Order.Parent == id {
			exits = append(exits, order)
		}
	}
	return exits
}

// A question is a ticket with what the ledger knows of it, ready to be decided.
type question struct {
	request account.Request
	inputs  account.Inputs
	// earlier is the order that already has the request's client_order_id, if any.
	earlier *ledger.OrderEntry
}

func (v *visit) question(tx *ledger.Tx, t Ticket) (q question, err error) {
	q = question{request: t.Request, inputs: v.inputs(tx, account.Prices{})}
	q.request.ClientOrderID = cmp.Or(t.ClientOrderID, t.RetryID)
	if q.request.ClientOrderID != "" {
		q.earlier, err = tx.OrderByClientID(q.request.ClientOrderID)
	}
	if q.earlier != nil {
		q.inputs.Earlier = &q.earlier.Order
	}
	if err == nil && t.ClientOrderID == "" && v.Settings.DedupeWindow > 0 {
		q.inputs.Duplicate, err = session.In(tx, v.Session).DuplicateOf(q.request, v.Settings.DedupeWindow)
	}
	return q, err
}

func (q question) outcome(decision account.Decision) Outcome {
	return Outcome{Refusal: decision.Refusal, Order: q.earlier, Retried: decision.Retry}
}
