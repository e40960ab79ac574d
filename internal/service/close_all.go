package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
)

// closeAllPositions sells each position by an order of its own, so one that is refused holds up no other.
// It needs no id to be sent again: a position is then gone, or has its sell waiting for the open.
func closeAllPositions(ctx context.Context, c call) (reply, error) {
	c.requireStocks()
	cancels := c.args.Flag("cancel_orders")
	if refusal := c.refuseUnready(); refusal != nil {
		return rejected(refusal), nil
	}
	isMeant := func(r account.Resting) bool { return cancels && !sellsAllAtTheOpen(r) }
	change, books, err := c.desk.CancelAll(ctx, isMeant, false)
	switch {
	case err != nil:
		return reply{}, err
	case change.Refusal != nil:
		return reply{result: api.Reject(change.Refusal), books: books}, nil
	}
	result := &api.ClosedAll{Sells: []api.Order{}, Cancelled: describeOrders(change.Cancelled, books.State)}
	for _, symbol := range books.State.Held() {
		isItsSell := func(r account.Resting) bool { return r.Symbol == symbol && sellsAllAtTheOpen(r) }
		if i := slices.IndexFunc(books.State.Open, isItsSell); i >= 0 {
			result.Sells = append(result.Sells, describeOpen(books.State.Open[i], books.State))
		} else if _, isHeld := books.State.Positions[symbol]; isHeld { // An exit may have sold it meanwhile.
			if books, err = c.sellAll(ctx, books, symbol, result); err != nil {
				return reply{}, err
			}
		}
	}
	summarizeClosing(result, slices.ContainsFunc(books.State.Open, isMeant))
	return reply{result: result, books: books}, nil
}

func sellsAllAtTheOpen(r account.Resting) bool { return r.All && r.OwnPrice().IsZero() }

// sellAll adds to a result what became of one position. The books that it returns keep the news of the earlier ones.
func (c call) sellAll(
	ctx context.Context, earlier desk.Books, symbol account.Symbol, result *api.ClosedAll,
) (desk.Books, error) {
	// An id of its own keeps the duplicate guard from taking it for an earlier position's sale.
	sell := account.Request{Symbol: symbol, Side: account.Sell, All: true, ClientOrderID: api.NewRetryID()}
	outcome, books, err := c.desk.Place(ctx, desk.Ticket{Request: sell})
	switch {
	case err != nil:
	case outcome.Refusal != nil:
		c.desk.NoteRefused(ctx, sell, outcome.Refusal)
		attempt := api.Attempt{Symbol: symbol, Side: account.Sell}
		result.Refused = append(result.Refused, api.RefusedOrder{Refusal: *outcome.Refusal, Attempted: attempt})
	default:
		result.Sells = append(result.Sells, describeOrder(*outcome.Order, books.State))
	}
	return books.After(earlier), err
}

func summarizeClosing(result *api.ClosedAll, leftOrders bool) {
	var sold, waiting, kept, sentences []string
	for _, sell := range result.Sells {
		if sell.Status == account.StatusFilled {
			sold = append(sold, string(sell.Symbol))
		} else {
			waiting = append(waiting, string(sell.Symbol))
		}
	}
	for _, refused := range result.Refused {
		kept = append(kept, string(refused.Attempted.Symbol))
	}
	result.Status = "unchanged"
	tell := func(status account.Status, format string, tickers []string) {
		if tickers != nil {
			result.Status, sentences = status, append(sentences, fmt.Sprintf(format, strings.Join(tickers, ", ")))
		}
	}
	if n := len(result.Cancelled); n > 0 {
		result.Status, sentences = account.StatusCancelled, []string{fmt.Sprintf("Orders cancelled: %d.", n)}
	}
	tell(account.StatusFilled, "Sold all of %s.", sold)
	tell(account.StatusOpen, "No trade yet in %s: the sell of each waits for the next open.", waiting)
	tell(api.StatusIncomplete, "The sell of %s was rejected; refused has the reason.", kept)
	if len(result.Sells)+len(kept) == 0 {
		sentences = append(sentences, "There is no position to close.")
	}
	if leftOrders {
		result.Status = api.StatusIncomplete
		sentences = append(sentences, "Some orders could not be cancelled. List them with get_orders.")
	}
	result.Common = summarize("%s", strings.Join(sentences, " "))
}
