package service

import (
	"context"
	"fmt"
	"time"

	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/market"
	"attest/internal/money"
)

func readSeconds(a *api.Arguments) time.Duration {
	return time.Duration(a.Count("seconds", 0, int64(api.MaxAdvance/time.Second))) * time.Second
}

// readSkip takes hours or days in place of minutes. Two of them could be parts of one
// length or the same length twice, so they pass only if they agree.
func readSkip(a *api.Arguments) time.Duration {
	var minutes money.Amount
	for _, unit := range []struct {
		name    string
		minutes int64
	}{{"minutes", 1}, {"hours", 60}, {"days", 24 * 60}} {
		switch given := a.Amount(unit.name).Mul(money.Int(unit.minutes)); {
		case given.IsZero():
		case !minutes.IsZero() && !minutes.Equal(given):
			a.Fail("Give one length, in minutes: 90 for an hour and a half.")
		default:
			minutes = given
		}
	}
	a.Respell("minutes", minutes.String())
	return time.Duration(a.Count("minutes", 0, int64(api.MaxAdvance/time.Minute))) * time.Minute
}

func advanceBy(readLength func(*api.Arguments) time.Duration) handler {
	return func(ctx context.Context, c call) (reply, error) {
		length := readLength(c.args)
		if refusal := c.refuseUnready(); refusal != nil {
			return rejected(refusal), nil
		}
		step, books, err := c.desk.Advance(ctx, length, c.byOwner)
		switch {
		case err != nil:
			return reply{}, err
		case step.Refusal != nil:
			return reply{result: api.Reject(step.Refusal), books: books}, nil
		}
		return reply{result: describeStep(step, books), books: books}, nil
	}
}

func describeStep(step desk.Step, books desk.Books) *api.Advanced {
	result := &api.Advanced{Status: "done", Orders: describeOrders(step.Orders, books.State)}
	clock := "The clock is now at " + market.Stamp(books.Now)
	if books.Now.Equal(step.Before.Notes.Clock) {
		result.Status, clock = "unchanged", "The clock stays at "+market.Stamp(books.Now)
	}
	before, after := step.Before.State, books.State
	if books.ReplayHasEnded() {
		clock += ", where the replay ends"
	}
	fills := after.Buys + after.Sells - before.Buys - before.Sells
	result.Common = summarize("%s; orders filled on the way: %d, open now: %d.", clock, fills, len(after.Open))
	if paid := after.FundingPaid.Sub(before.FundingPaid); !paid.IsZero() {
		result.Summary += fmt.Sprintf(" Net funding paid on the way: %s %s.", visible(paid), after.Currency())
	}
	if received := after.Dividends.Sub(before.Dividends); !received.IsZero() {
		result.Summary += fmt.Sprintf(" Dividends on the way: %s %s.", visible(received), after.Currency())
	}
	return result
}
