package service

import (
	"cmp"
	"context"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/money"
	"attest/internal/settings"
)

func done(format string, args ...any) *api.Done {
	return &api.Done{Status: "done", Common: summarize(format, args...)}
}

func resume(ctx context.Context, c call) (reply, error) {
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	lifted, books, err := c.desk.Resume(ctx)
	result := done("The kill switch is lifted. The next order records a new start for the day.")
	if !lifted {
		result.Status, result.Summary = "unchanged", "The kill switch is off, so there is nothing to resume."
	}
	return reply{result: result, books: books}, err
}

func reset(ctx context.Context, c call) (reply, error) {
	balance, refusal := c.startingBalance("amount", c.desk.Settings)
	if refusal != nil {
		return rejected(refusal), nil
	}
	books, err := c.desk.Reset(ctx, balance)
	result := done("Run %d starts with %s %s. Earlier runs stay in the journal.",
		books.State.Number, balance.Cents(), books.State.Currency())
	return reply{result: result, books: books}, err
}

func writeOff(ctx context.Context, c call) (reply, error) {
	symbol := c.args.Symbol()
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	position, books, err := c.desk.WriteOff(ctx, symbol)
	if position.Quantity.IsZero() {
		refusal := account.Refuse(account.InsufficientPosition,
			"The account holds no %s, so there is nothing to write off.", symbol.Coin())
		return reply{result: api.Reject(refusal), books: books}, err
	}
	result := done("Wrote off %s %s, a loss of %s %s on that position.",
		position.Quantity.Grouped(), symbol.Coin(), books.State.Market.Stake(position).Cents(), books.State.Currency())
	return reply{result: result, books: books}, err
}

// startingBalance reads an optional balance. It refuses if anything is wrong
// with the arguments read so far.
func (c call) startingBalance(name string, config *settings.Settings) (money.Amount, *account.Refusal) {
	if config.BeingSaved() {
		return money.Zero, refuseWhileSaving(config)
	}
	if !c.args.Has(name) {
		return config.StartingBalance, cmp.Or(c.args.Refusal(), c.refuseBrokenConfig())
	}
	balance := c.args.Positive(name)
	if balance.Above(settings.MaxBalance()) {
		c.args.Fail("%s must be at most %s.", name, settings.MaxBalance().Grouped())
	}
	return balance, c.args.Refusal()
}
