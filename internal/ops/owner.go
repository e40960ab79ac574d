package ops

import (
	"cmp"
	"context"

	"attest/internal/account"
	"attest/internal/money"
	"attest/internal/settings"
)

// Done is the answer of an operation that has nothing to report but itself.
type Done struct {
	// Status is "done", or "unchanged" if there was nothing to do.
	Status string `json:"status"`
	Common
}

func done(format string, args ...any) *Done { return &Done{"done", summarize(format, args...)} }

func resume() Operation {
	return Operation{
		Name: "resume", Role: Owner, Writes: true, Description: "Lift the kill switch.",
		run: func(ctx context.Context, c *call) (Result, error) {
			if c.args.refusal != nil {
				return Reject(c.args.refusal), nil
			}
			lifted, err := c.broker.Resume(ctx)
			if !lifted {
				return &Done{"unchanged", summarize("The kill switch is off, so there is nothing to resume.")}, err
			}
			return done("The kill switch is lifted. The next order records a new start for the day."), err
		},
	}
}

func reset() Operation {
	return Operation{
		Name: "reset", Role: Owner, Writes: true, Description: "Start a fresh run. Earlier runs stay in the journal.",
		Params: []Param{balanceParam("amount")},
		run: func(ctx context.Context, c *call) (Result, error) {
			balance, refusal := c.startingBalance("amount", c.broker.Settings)
			if refusal != nil {
				return Reject(refusal), nil
			}
			err := c.broker.Reset(ctx, balance)
			return done("Run %d starts with %s USDT. Earlier runs stay in the journal.", c.broker.Seen.State.Number, balance.Cents()), err
		},
	}
}

func writeOff() Operation {
	return Operation{
		Name: "write_off", Role: Owner, Writes: true, Description: "Close the position in a delisted coin at zero.",
		Params: []Param{symbolParam()},
		run: func(ctx context.Context, c *call) (Result, error) {
			symbol := c.args.symbol()
			if c.args.refusal != nil {
				return Reject(c.args.refusal), nil
			}
			position, err := c.broker.WriteOff(ctx, symbol)
			if position.Quantity.IsZero() {
				return Reject(account.Refuse(account.InsufficientPosition, "The account holds no %s, so there is nothing to write off.", symbol.Coin())), err
			}
			return done("Wrote off %s %s, a loss of %s USDT on that position.", position.Quantity.Grouped(), symbol.Coin(), position.Cost.Cents()), err
		},
	}
}

func balanceParam(name string) Param {
	return Param{Name: name, Type: Amount, Description: "USDT to start with. The default is the setting starting_balance."}
}

// startingBalance reads an optional balance. It refuses if anything is wrong
// with the arguments read so far.
func (c *call) startingBalance(name string, config *settings.Settings) (money.Amount, *account.Refusal) {
	if !c.args.has(name) {
		return config.StartingBalance, cmp.Or(c.args.refusal, c.refuseBrokenConfig())
	}
	balance := c.args.positive(name)
	if balance.Above(settings.MaxBalance()) {
		c.args.fail("%s must be at most %s USDT.", name, settings.MaxBalance().Grouped())
	}
	return balance, c.args.refusal
}
