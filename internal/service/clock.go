package service

import (
	"context"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

// getClock answers for a broker's clock, which knows nothing of a replay's time.
func getClock(ctx context.Context, c call) (reply, error) {
	c.requireStocks()
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	books, err := c.desk.Settle(ctx)
	if err != nil {
		return reply{}, err
	}
	calendar := c.desk.CalendarOf(ctx, books)
	session := calendar.From(books.Now)
	clock := &api.Clock{
		Timestamp: books.Now, IsOpen: session.Holds(books.Now), NextOpen: session.Opens, NextClose: session.Closes,
		Common: summarize("The market is closed until %s.", market.Stamp(session.Opens)),
	}
	if clock.IsOpen {
		clock.NextOpen = calendar.From(session.Closes).Opens
		clock.Common = summarize("The market is open until %s.", market.Stamp(session.Closes))
	}
	return reply{result: clock, books: books}, nil
}

func (c call) requireStocks() {
	if market := c.args.Market(); market != account.Stocks {
		c.args.Refuse(account.Refuse(account.WrongMarket, "%s is for stocks, and this is a %s account. %s",
			c.request.Operation, market, account.HowToGetStocks))
	}
}
