package service

import (
	"context"
	"time"

	"attest/internal/api"
	"attest/internal/desk"
)

func advanceBy(param string, unit time.Duration) handler {
	return func(ctx context.Context, c call) (reply, error) {
		length := time.Duration(c.args.Count(param, 0, int64(api.MaxAdvance/unit))) * unit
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
	result := &api.Advanced{Status: "done", Orders: describeOrders(step.Orders)}
	clock := "The clock is now at " + stamp(books.Now)
	if books.Now.Equal(step.Before.Notes.Clock) {
		result.Status, clock = "unchanged", "The clock stays at "+stamp(books.Now)
	}
	before, after := step.Before.State, books.State
	if !books.Now.Before(after.Replay.End) {
		clock += ", where the replay ends"
	}
	fills := after.Buys + after.Sells - before.Buys - before.Sells
	result.Common = summarize("%s; orders filled on the way: %d, open now: %d.", clock, fills, len(after.Open))
	return result
}
