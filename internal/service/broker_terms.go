package service

import (
	"cmp"
	"context"
	"fmt"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/guard"
)

// A broker's order for a perpetual leaves some things to the broker: the size of a contract, the
// leverage, and the side that closes a position. A preset says which, and this file fills them in.

// contractVenue is the venue whose contracts api.OKXContracts counts.
const contractVenue = "okx"

// inBrokersTerms rewrites those arguments as the usual ones, before a handler reads them.
func inBrokersTerms(handle handler) handler {
	return func(ctx context.Context, c call) (reply, error) {
		a := c.args
		if !a.Has(api.OKXContracts) && !a.Has(api.LeverageAsSet) && !a.Has(api.ClosePosition) {
			return handle(ctx, c)
		}
		symbol := readContract(a)
		if symbol == "" {
			a.Fail("symbol is required.")
		}
		if c.refuseUnready() != nil {
			return handle(ctx, c)
		}
		books := c.desk.ReadIfOpen(ctx)
		if err := c.takeClosingSide(ctx, books, symbol); err != nil {
			return reply{}, err
		}
		notes := append(c.countContracts(ctx, books, symbol), takeSetLeverage(a, books, symbol)...)
		r, err := handle(ctx, c)
		r.warnings = append(r.warnings, notes...)
		return r, err
	}
}

// countContracts gives the quantity, and a note that says how it came about.
func (c call) countContracts(ctx context.Context, books desk.Books, symbol account.Symbol) (notes []string) {
	contracts := c.args.Positive(api.OKXContracts)
	block := func(why string) {
		c.args.Refuse(account.Refuse(guard.Blocked, "The size is in OKX's contracts, and attest cannot tell how much "+
			"%s one holds: %s. Give the size in USDT, or in coins to attest's own tools.", symbol.Coin(), why))
	}
	switch {
	case contracts.IsZero():
		return nil
	case c.args.Has("quantity"):
		c.args.Fail("Give quantity or %s, not both.", api.OKXContracts)
		return nil
	case books.State.Replay != nil:
		block("a replay has no contract sizes")
		return nil
	}
	size, err := c.desk.Feed.ContractSize(ctx, contractVenue, symbol)
	if err != nil {
		block(fmt.Sprintf("OKX gave no size (%v)", err))
		return nil
	}
	coins := contracts.Mul(size)
	c.args.Respell("quantity", coins.String())
	return []string{fmt.Sprintf("One contract at OKX is %s %s, so a size of %s is %s %[2]s.",
		size.Grouped(), symbol.Coin(), contracts.Grouped(), coins.Grouped())}
}

// takeSetLeverage gives the leverage, or a note if the order opens a position with none.
func takeSetLeverage(a *api.Arguments, books desk.Books, symbol account.Symbol) (notes []string) {
	if !a.Flag(api.LeverageAsSet) || a.Has("leverage") || a.Flag("reduce_only") {
		return nil
	}
	// A leverage that comes only from the position is not named, or a repeat would differ from the first order.
	switch leverage := books.LeverageOf(symbol); {
	case leverage.IsZero():
		return []string{fmt.Sprintf("No leverage was set for %s, so it is 1. For another, "+
			"call the broker's tool that sets it before opening a position.", symbol.Coin())}
	case !books.Notes.Leverages[symbol].IsZero():
		a.Respell("leverage", leverage.String())
	}
	return nil
}

// takeClosingSide makes the order one for the whole position. A retry finds that closed, and goes by its first try.
func (c call) takeClosingSide(ctx context.Context, books desk.Books, symbol account.Symbol) error {
	if !c.args.Has(api.ClosePosition) {
		return nil
	}
	c.args.Choice(api.ClosePosition, "true") // Any other value is refused.
	if c.args.Has("side") || c.args.Has("quantity") {
		c.args.Fail("%s takes no side or quantity.", api.ClosePosition)
	}
	held, isHeld := books.State.Positions[symbol]
	side := held.ClosingSide()
	if id := cmp.Or(c.args.ID("client_order_id", maxClientIDLength), c.request.RetryID); id != "" {
		first, err := c.desk.FindOrder(ctx, 0, id)
		if err != nil {
			return err
		} else if first != nil {
			side, isHeld = first.Order.Side, true
		}
	}
	if !isHeld {
		c.args.Refuse(account.Refuse(account.InsufficientPosition, "There is no %s position to close.", symbol.Coin()))
		return nil
	}
	c.args.Respell("side", string(side))
	c.args.Respell("quantity", "all")
	return nil
}
