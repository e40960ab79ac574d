package report

import (
	"attest/internal/account"
	"attest/internal/money"
)

// An effect holds the facts about an event that depend on the books before it.
type effect struct {
	// held is the position that it met.
	held account.Position
	// closes is set if it reduced that position, and result is what the closed part made from first to last.
	closes                     bool
	result, cashFlow, slippage money.Amount
}

// effectOf is given every event before it is applied, since a trade may have opened before the period.
func (b *books) effectOf(event account.Event) effect {
	switch e := event.(type) {
	case account.Filled:
		return b.effectOfFill(e)
	case account.WrittenOff:
		return effect{closes: true, result: e.Cost.Add(b.release(e.Symbol, e.Quantity)).Neg()}
	case account.Funded:
		b.sunk[e.Symbol] = b.sunk[e.Symbol].Add(e.Paid)
	case account.Dividend:
		b.sunk[e.Symbol] = b.sunk[e.Symbol].Sub(e.Amount)
	case account.Split:
		if held := b.state.Positions[e.Symbol]; e.Quantity.IsZero() && !e.Before.IsZero() {
			return effect{held: held, closes: true, result: held.Cost.Add(b.release(e.Symbol, e.Before)).Neg()}
		}
	case account.Reset:
		clear(b.sunk)
	}
	return effect{}
}

func (b *books) effectOfFill(fill account.Filled) effect {
	symbol, closed := fill.Order.Symbol, fill.Quantity.Sub(fill.Opens())
	e := effect{
		held: b.state.Positions[symbol], closes: closed.IsPositive(), result: fill.Realized,
		cashFlow: fill.Cash.Sub(b.state.Cash), slippage: slippage(fill, &b.state),
	}
	// A coin's cost takes in its fee, but a perpetual's is realized at once.
	switch b.state.Market {
	case account.Perps:
		fee := fill.OpeningFee()
		e.result = e.result.Add(fee).Sub(b.release(symbol, closed))
		b.sunk[symbol] = b.sunk[symbol].Add(fee)
	case account.Stocks:
		if e.closes {
			e.result = e.result.Sub(b.release(symbol, closed))
		}
	}
	return e
}

// release takes out the sunk costs that go with some of a position.
func (b *books) release(symbol account.Symbol, quantity money.Amount) money.Amount {
	share := b.sunk[symbol]
	if held := b.state.Positions[symbol].Quantity; quantity.Below(held) {
		share = share.Mul(quantity).DivDown(held, ratioDecimals)
	}
	b.sunk[symbol] = b.sunk[symbol].Sub(share)
	return share
}

// fillsAtOpen reports whether an order that waited for the stock market to open got its candle's first price.
func fillsAtOpen(fill account.Filled) bool {
	return fill.Candle != nil && fill.Order.GetsOpenOf(&fill.Candle.Candle)
}

// slippage is what a fill lost against the quote or the stop price that led to it.
func slippage(fill account.Filled, before *account.State) money.Amount {
	var price money.Amount
	waiting, rested := before.Resting(fill.Order.ID)
	amendedToFill := !fill.Order.LimitPrice.Equal(waiting.LimitPrice)
	switch order := fill.Order; {
	case fillsAtOpen(fill):
		price = fill.Candle.Open
	case order.IsQueued() && fill.Quote != nil && (order.LimitPrice.IsZero() || !order.GTC):
		price = fill.Quote.Touch(order.Side)
	case order.Liquidation, rested && !order.IsStop() && !amendedToFill:
		return money.Zero // A liquidation and a resting limit are each at their own price.
	case fill.Quote != nil:
		price = fill.Quote.Touch(order.Side)
	case order.Side == account.Buy:
		price = money.Max(order.StopPrice, waiting.PartOf(&fill.Candle.Candle).Open)
	default:
		price = money.Min(order.StopPrice, waiting.PartOf(&fill.Candle.Candle).Open)
	}
	return fill.Notional.Sub(fill.Quantity.Mul(price)).Abs()
}
