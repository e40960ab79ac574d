package alerts

import (
	"fmt"

	"attest/internal/account"
	"attest/internal/money"
)

func describeFill(f account.Filled, market account.Market) string {
	did, outcome := "Bought "+amountOf(f.Quantity, f), ""
	if market == account.Perps {
		did = describeChange(f)
	} else if f.Order.Side == account.Sell {
		did = "Sold " + amountOf(f.Quantity, f)
	}
	if f.Opens().Below(f.Quantity) {
		outcome = fmt.Sprintf(", realized %s %s", signed(f.Realized), market.Currency())
	}
	return fmt.Sprintf("%s at %s %s (%s %d, fee %s)%s.%s", did, f.Price.Price(), market.Currency(),
		typeOf(f.Order), f.Order.ID, f.Fee.Cents(), outcome, describeRisk(f.Leaves))
}

// describeChange says what a perpetual's fill did to the position.
func describeChange(f account.Filled) string {
	left, was, traded := f.Leaves, f.Order.Side.Opposite().Direction(), amountOf(f.Quantity, f)
	switch {
	case left.IsZero():
		return fmt.Sprintf("Closed a %s of %s", was, traded)
	case f.Opens().IsZero():
		return fmt.Sprintf("Reduced a %s by %s, to %s,", was, traded, left.Quantity.Grouped())
	case f.Closes.IsPositive():
		return fmt.Sprintf("Flipped a %s of %s to a %sx %s of %s",
			was, amountOf(f.Closes, f), left.Leverage, left.Side, left.Quantity.Grouped())
	case left.Quantity.Above(f.Quantity):
		return fmt.Sprintf("Added %s to a %sx %s, making %s,",
			traded, left.Leverage, left.Side, left.Quantity.Grouped())
	}
	return fmt.Sprintf("Opened a %sx %s of %s", left.Leverage, left.Side, traded)
}

// describeRisk is empty if there is no position that a price can liquidate.
func describeRisk(left account.Stance) string {
	if left.LiquidationPrice.IsZero() {
		return ""
	}
	return " Liquidation price " + left.LiquidationPrice.Price() + "."
}

func describeLiquidation(f account.Filled, currency account.Currency) string {
	lost := fmt.Sprintf("its whole margin of %s %s is lost", f.Realized.Neg().Cents(), currency)
	if !f.Realized.IsNegative() {
		lost = "funding had used up its margin"
	}
	return fmt.Sprintf("LIQUIDATED: the %s of %s, at %s %s (order %d); %s.",
		f.Order.Side.Opposite().Direction(), amountOf(f.Quantity, f), f.Price.Price(), currency, f.Order.ID, lost)
}

func amountOf(quantity money.Amount, f account.Filled) string {
	if f.Order.Symbol.Market() == account.Stocks {
		return shares(quantity) + " of " + string(f.Order.Symbol)
	}
	return quantity.Grouped() + " " + f.Order.Symbol.Coin()
}

func typeOf(o account.Order) string {
	switch {
	case o.Trails():
		return "trailing stop order"
	case o.IsStop() && o.IsExit():
		return "stop-loss order"
	case o.IsStop():
		return "stop order"
	case o.IsExit():
		return "take-profit order"
	case !o.LimitPrice.IsZero():
		return "limit order"
	}
	return "order"
}

func describeDividend(e account.Dividend) string {
	return fmt.Sprintf("%s paid a dividend of %s %s: %s a share on %s.",
		e.Symbol, e.Amount.Cents(), account.USD, e.Rate.Price(), shares(e.Quantity))
}

func shares(quantity money.Amount) string {
	if quantity.Equal(money.Int(1)) {
		return "1 share"
	}
	return quantity.Grouped() + " shares"
}

func signed(amount money.Amount) string {
	if amount.RoundNearest(2).IsPositive() {
		return "+" + amount.Cents()
	}
	return amount.Cents()
}
