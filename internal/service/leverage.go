package service

import (
	"context"
	"fmt"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/money"
)

// Brokers keep a leverage for each contract, and their orders carry none. These operations answer for that.

func setLeverage(ctx context.Context, c call) (reply, error) {
	symbol := readContract(c.args)
	leverage := readLeverage(c.args)
	if limit := c.desk.Settings.Terms.MaxLeverage; leverage.Above(limit) {
		c.args.Refuse(account.Refuse(account.LeverageTooHigh,
			"A leverage of %s is above the owner's limit of %s, so it was not set.", leverage, limit))
	}
	if refusal := c.refuseUnready(); refusal != nil {
		return rejected(refusal), nil
	}
	refusal, books, err := c.desk.SetLeverage(ctx, symbol, leverage)
	switch {
	case err != nil:
		return reply{}, err
	case refusal != nil:
		return reply{result: api.Reject(refusal), books: books}, nil
	}
	var warnings []string
	if slices.ContainsFunc(books.State.Open, func(r account.Resting) bool {
		return r.Symbol == symbol && books.State.WouldAdd(r) && !r.MarginTerms.Leverage.Equal(leverage)
	}) {
		warnings = []string{fmt.Sprintf("An open order for %s keeps the leverage that it was placed with. "+
			"To change that, cancel it and place it again.", symbol.Coin())}
	}
	common := summarize("No trade: the broker's tools now open %s at %sx, with isolated margin. "+
		"attest's own paper_order takes its leverage as an argument.", symbol.Coin(), leverage)
	return reply{&api.Leverage{Symbol: symbol, Leverage: leverage, Common: common}, books, warnings}, nil
}

func getLeverage(ctx context.Context, c call) (reply, error) {
	symbol := readContract(c.args)
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	books, err := c.desk.Settle(ctx)
	if err != nil {
		return reply{}, err
	}
	leverage := money.Max(books.LeverageOf(symbol), money.Int(1))
	common := summarize("The leverage for %s is %sx, with isolated margin.", symbol.Coin(), leverage)
	return reply{result: &api.Leverage{Symbol: symbol, Leverage: leverage, Common: common}, books: books}, nil
}

func readContract(a *api.Arguments) account.Symbol {
	if a.Market() != account.Perps {
		a.Fail("This is a %s account, which has no leverage. %s", a.Market(), account.HowToGetPerps)
	}
	return a.Symbol()
}
