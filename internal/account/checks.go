package account

import "attest/internal/money"

func (d *draft) checkRisk(o Order, prices Prices) *Refusal {
	unmarked := d.measure(prices.Marks(), o.Terms, o.Placed)
	switch trip := d.Today(o.Placed).Trip; {
	case o.Side == Sell:
		return nil
	case trip != nil:
		return refuseTripped(*trip)
	case unmarked != nil:
		return Refuse(RiskUnknown, "The day's loss cannot be measured, because the position in %s has no live price (%s). "+
			"Buys wait until it has one; sells still work. If the coin is gone for good, tell the owner.",
			unmarked[0].Coin(), prices.Why(unmarked[0]))
	}
	return nil
}

// checkPrices sets an order's own prices against the market, and reports whether
// it is to rest.
func checkPrices(o Order, quote Quote, rules PairRules) (rests bool, refusal *Refusal) {
	for _, named := range o.prices() {
		if below := inSteps(named.price, rules.Tick); !below.Equal(named.price) {
			return false, Refuse(InvalidOrder, "The %s price %s is not a multiple of the pair's tick, %s. Use %s or %s.",
				named.name, named.price.Grouped(), rules.Tick, below.Grouped(), below.Add(rules.Tick).Grouped())
		}
	}
	touch := quote.Touch(o.Side)
	rests = o.IsStop() || !o.allows(touch)
	switch {
	case o.IsStop() && o.triggersAt(touch):
		return false, Refuse(InvalidOrder, "stop_price %s would trigger at once, as the market is at %s. "+
			"A stop sell goes below the market and a stop buy above it. To trade now, leave stop_price out.", o.StopPrice.Grouped(), touch.Grouped())
	case rests && !o.IsStop() && !o.GTC:
		return false, Refuse(LimitNotMarketable, "A %s limit of %s does not reach the market, which is at %s. "+
			`Move the limit, leave it out, or send time_in_force "gtc" to let the order wait.`, o.Side, o.LimitPrice.Grouped(), touch.Grouped())
	}

	entry := quote.Bid
	if rests {
		entry = o.OwnPrice()
	}
	switch {
	case !o.StopLoss.IsZero() && !o.StopLoss.Below(entry):
		refusal = Refuse(InvalidOrder, "stop_loss %s would trigger at once. Set it below %s.", o.StopLoss.Grouped(), entry.Grouped())
	case !o.TakeProfit.IsZero() && !o.TakeProfit.Above(entry):
		refusal = Refuse(InvalidOrder, "take_profit %s would fill at once. Set it above %s.", o.TakeProfit.Grouped(), entry.Grouped())
	}
	return rests, refusal
}

func checkMinimum(o Order, quantity money.Amount, whole bool, price money.Amount, rules PairRules) *Refusal {
	switch least := money.Max(rules.MinQuantity, rules.Lot); {
	case whole:
		return nil
	case quantity.Below(least):
		return Refuse(BelowMinimum, "The order rounds down to %[1]s %[3]s, and the exchange's minimum is %[2]s %[3]s. Send a larger one.",
			quantity.Grouped(), least.Grouped(), o.Symbol.Coin())
	case quantity.IsZero():
		return Refuse(InvalidOrder, "notional %s USDT is less than the smallest quantity, 0.00000001 %s, at a price of %s. Send a larger order.",
			o.Notional.Grouped(), o.Symbol.Coin(), price.Grouped())
	case quantity.Mul(price).Below(rules.MinNotional):
		value, minimum := apart(quantity.Mul(price), rules.MinNotional)
		return Refuse(BelowMinimum, "The order comes to %s USDT, and the exchange's minimum is %s USDT. Send a larger one.", value, minimum)
	}
	return nil
}

func checkLimit(o Order, quantity, price money.Amount) *Refusal {
	value := quantity.Mul(price)
	if o.All || !value.Above(o.Terms.MaxOrderNotional) {
		return nil
	}
	shown, limit := apart(value, o.Terms.MaxOrderNotional)
	refusal := Refuse(OrderTooLarge, "The order comes to %s USDT, above the owner's limit of %s USDT for one order. Send a smaller one.", shown, limit)
	if o.Side == Sell {
		refusal.Reason += ` A sell of quantity "all" is exempt from the limit.`
	}
	return refusal
}

func (s State) checkHeld(o Order, quantity money.Amount) *Refusal {
	switch held := s.Positions[o.Symbol].Quantity; {
	case o.Side == Buy:
		return nil
	case held.IsZero():
		return Refuse(InsufficientPosition, "The account holds no %s, and short selling is not possible. Check the portfolio for what can be sold.", o.Symbol.Coin())
	case quantity.Above(held):
		return Refuse(InsufficientPosition, `The order would sell %s %s, but the account holds %s. Sell no more than that, or send quantity "all".`,
			quantity.Grouped(), o.Symbol.Coin(), held.Grouped())
	}
	return nil
}

func (s State) checkCash(o Order, cost money.Amount) *Refusal {
	if o.Side == Sell || !cost.Above(s.FreeCash()) {
		return nil
	}
	needed, free := apart(cost, s.FreeCash())
	refusal := Refuse(InsufficientCash, "The order needs %s USDT with its fee, and %s USDT is free to spend. "+
		"Send a smaller one, or sell something first.", needed, free)
	if reserved := s.ReservedCash(); !reserved.IsZero() {
		refusal.Reason += " Open buy orders reserve another " + reserved.Cents() + " USDT."
	}
	return refusal
}

func (s State) checkRoom(places int) *Refusal {
	if places == 0 {
		return nil
	}
	for _, r := range s.Open {
		places += r.places()
	}
	if places <= MaxOpenOrders {
		return nil
	}
	return Refuse(TooManyOrders, "At most %d orders may rest, counting each stop-loss and take-profit, and this would make %d. "+
		"Cancel some first.", MaxOpenOrders, places)
}

func refuseThinBook(o Order, quantity money.Amount, available Trade) *Refusal {
	within := ""
	if !o.LimitPrice.IsZero() {
		within = " within the limit of " + o.LimitPrice.Grouped()
	}
	return Refuse(InsufficientLiquidity, "The order is for %[1]s %[3]s, and the order book has only %[2]s %[3]s%[4]s. Send a smaller one.",
		quantity.Grouped(), available.Quantity.Grouped(), o.Symbol.Coin(), within)
}

// RefuseUnquoted explains why there is no price for a symbol.
func (s State) RefuseUnquoted(symbol Symbol, prices Prices) *Refusal {
	return Refuse(NoQuote, "There is no live price for %s (%s). Check the symbol, or try again %s; do not guess a price.",
		symbol, prices.Why(symbol), s.Later("shortly"))
}

func refuseTripped(trip Tripped) *Refusal {
	return Refuse(KillSwitch, "The kill switch is on: %s. Buys are refused until the next UTC day, unless the owner lifts it. Sells still work.", trip.Reason())
}

// apart shows two unequal sums in cents, or in full if cents would hide the difference.
func apart(a, b money.Amount) (string, string) {
	if a.Cents() == b.Cents() {
		return a.Grouped(), b.Grouped()
	}
	return a.Cents(), b.Cents()
}
