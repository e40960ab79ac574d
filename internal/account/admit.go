package account

import (
	"cmp"
	"fmt"
	"slices"

	"attest/internal/money"
)

// MaxOpenOrders is how many orders may rest in one account.
const MaxOpenOrders = 200

// admit is the ladder of checks that every new or amended order climbs once it has a
// price. The first refusal wins. No audit runs these, so they can grow stricter without
// failing old fills.
func (s State) admit(p proposal, prices Prices) *Refusal {
	return cmp.Or(
		s.checkKillSwitch(p.sized(), p.sent()),
		s.checkRiskIsKnown(p, prices),
		checkTick(p.given, p.data.PairRules.Tick),
		p.checkEntry(),
		p.checkExits(),
		s.checkShare(p),
		p.checkMinimum(),
		s.checkMargin(p),
		s.checkSizeOfNew(p),
		s.checkPosition(p),
		p.checkDepth(),
		s.checkCash(p),
		s.checkRoom(p.places()),
	)
}

func (s State) checkRiskIsKnown(p proposal, prices Prices) *Refusal {
	unquoted, words := s.Unquoted(prices), s.Market.Wording()
	switch {
	case !s.IncreasesExposure(p.sized()) || unquoted == nil && !prices.Premature:
		return nil
	case unquoted == nil:
		return Refuse(RiskUnknown, "The day's loss cannot be measured yet, because midnight's prices of the %d %ss "+
			"held take more than one call to look up. Call again; %s still work.",
			len(s.Positions), words.Asset, words.Reducing)
	}
	return Refuse(RiskUnknown, "The day's loss cannot be measured, because the position in %s has no live price (%s). "+
		"%s wait until it has one; %s still work. If the %s is gone for good, tell the owner.",
		unquoted[0].Coin(), prices.Why(unquoted[0]), Capitalized(words.Adding), words.Reducing, words.Asset)
}

func checkTick(prices []namedAmount, tick money.Amount) *Refusal {
	for _, named := range prices {
		if below := inSteps(named.amount, tick); !below.Equal(named.amount) {
			return Refuse(InvalidOrder, "The %s price %s is not a multiple of the pair's tick, %s. Use %s or %s.",
				named.name, named.amount.Grouped(), tick, below.Grouped(), below.Add(tick).Grouped())
		}
	}
	return nil
}

// checkEntry refuses a stop that would not wait, and a limit that may not.
func (p proposal) checkEntry() *Refusal {
	switch touch := p.data.Quote.Touch(p.Side); {
	case p.IsStop() && p.triggersAt(touch):
		return Refuse(InvalidOrder, "stop_price %s would trigger at once, as the market is at %s. "+
			"A stop sell goes below the market and a stop buy above it. To trade now, leave stop_price out.",
			p.StopPrice.Grouped(), touch.Grouped())
	case p.rests && p.isImmediate() && !p.IsQueued():
		return Refuse(LimitNotMarketable, "A %s limit of %s does not reach the market, which is at %s. "+
			`Move the limit, leave it out, or send time_in_force "gtc" to let the order wait.`,
			p.Side, p.LimitPrice.Grouped(), touch.Grouped())
	}
	return nil
}

func (p proposal) checkExits() *Refusal {
	if p.ExitCount() > 0 && p.opens.IsZero() && p.quantity.IsPositive() && p.Amended.IsZero() {
		return Refuse(InvalidOrder, "This order only closes, so it opens nothing for stop_loss, take_profit or "+
			"trail_pct to protect. To protect what is left of the position, use set_exits.")
	}
	closing := p.Side.Opposite()
	basis := exitBasis{closing, p.trade.Price, p.data.Quote.Touch(closing), p.data.PairRules.Tick}
	if p.rests {
		basis.market = p.price
	} else if !p.trade.Quantity.IsPositive() {
		basis.entry = p.price // A later check refuses it for its size.
	}
	return p.checkLevels(basis)
}

func (p proposal) checkMinimum() *Refusal {
	pair, coin, currency := p.data.PairRules, p.Symbol.Coin(), p.Symbol.Currency()
	switch least := money.Max(pair.MinQuantity, pair.Lot); {
	case p.whole:
		return nil
	case p.quantity.Below(least):
		return Refuse(BelowMinimum, "The order rounds down to %s %s, and the exchange's minimum is %s %s. "+
			"Send a larger one.", p.quantity.Grouped(), coin, least.Grouped(), coin)
	case p.quantity.IsZero():
		return Refuse(InvalidOrder, "notional %s %s is less than the smallest quantity, 0.00000001 %s, "+
			"at a price of %s. Send a larger order.", p.Notional.Grouped(), currency, coin, p.price.Grouped())
	case p.value().Below(pair.MinNotional):
		value, minimum := showApart(p.value(), pair.MinNotional)
		return Refuse(BelowMinimum, "The order comes to %s %s, and the exchange's minimum is %s %s. "+
			"Send a larger one.", value, currency, minimum, currency)
	}
	return nil
}

func (s State) checkPosition(p proposal) *Refusal {
	return s.Market.mechanics().checkPosition(s.Positions[p.Symbol], p.Request, p.quantity)
}

// checkDepth refuses an order that the order book could fill only in part.
func (p proposal) checkDepth() *Refusal {
	if !p.trade.Quantity.Below(p.quantity) {
		return nil
	}
	coin, within := p.Symbol.Coin(), ""
	if !p.LimitPrice.IsZero() {
		within = " within the limit of " + p.LimitPrice.Grouped()
	}
	return Refuse(InsufficientLiquidity, "The order is for %s %s, and the order book has only %s %s%s. "+
		"Send a smaller one.", p.quantity.Grouped(), coin, p.trade.Quantity.Grouped(), coin, within)
}

func (s State) checkCash(p proposal) *Refusal {
	cost := s.cashNeeded(p.Order, p.trade)
	if !cost.Above(s.FreeCash()) {
		return nil
	}
	needed, free := showApart(cost, s.FreeCash())
	purpose := "with its fee"
	if s.Market == Perps {
		purpose = fmt.Sprintf("for its fee and its margin at a leverage of %s", p.MarginTerms.Leverage)
	}
	return s.withLargest(p, Refuse(InsufficientCash, "The order needs %s %s %s, and %s %s is free to spend.%s",
		needed, s.Currency(), purpose, free, s.Currency(), s.describeReserved()))
}

// describeReserved is a sentence to add to one about the free cash, or is empty.
func (s State) describeReserved() string {
	if reserved := s.ReservedCash(); !reserved.IsZero() {
		return fmt.Sprintf(" Open %s reserve another %s %s.",
			s.Market.Wording().Counted, reserved.Cents(), s.Currency())
	}
	return ""
}

func (s State) checkRoom(places int) *Refusal {
	if places <= 0 || s.placesTaken()+places <= MaxOpenOrders {
		return nil
	}
	return Refuse(TooManyOrders, "At most %d orders may rest, counting each stop-loss and take-profit, "+
		"and this would make %d. Cancel some first.", MaxOpenOrders, s.placesTaken()+places)
}

// checkShare refuses a share of the cash or of a position that comes to nothing.
func (s State) checkShare(p proposal) *Refusal {
	switch {
	case p.AllCash && !p.quantity.IsZero(), !p.Percent.IsZero() && !s.Positions[p.Symbol].isClosedBy(p.Side):
		return s.checkPosition(p)
	case !p.quantity.IsZero():
	case p.AllCash:
		return cmp.Or(s.checkPosition(p), Refuse(InsufficientCash, "Only %s %s is free to spend, which buys no %s.%s",
			s.FreeCash().Cents(), s.Currency(), p.Symbol.Coin(), s.describeReserved()))
	case !p.Percent.IsZero():
		return Refuse(InvalidOrder, `%s%% of the %s %s held rounds down to nothing. Sell more, or send quantity "all".`,
			p.Percent, s.Positions[p.Symbol].Quantity.Grouped(), p.Symbol.Coin())
	}
	return nil
}

// RefuseUnquoted explains why there is no price for a symbol.
func (s State) RefuseUnquoted(symbol Symbol, prices Prices) *Refusal {
	if s.Market != Stocks && slices.Contains(prices.Unlisted, symbol) {
		return Refuse(NoQuote, "No source lists %s (%s). Check the symbol; do not guess a price. This account "+
			"trades crypto. %s", symbol, prices.Why(symbol), HowToGetStocks)
	}
	if prices.Lasting {
		return Refuse(NoQuote, "There is no live price for %s (%s). Tell the owner, since waiting will not mend "+
			"that; do not guess a price.", symbol, prices.Why(symbol))
	}
	if slices.Contains(prices.Unlisted, symbol) {
		return Refuse(NoQuote, "There is no live price for %s (%s). Check the ticker; do not guess a price.",
			symbol, prices.Why(symbol))
	}
	return Refuse(NoQuote, "There is no live price for %s (%s). Check the symbol, or try again %s; "+
		"do not guess a price.", symbol, prices.Why(symbol), s.WhenToRetry("shortly"))
}

// showApart shows two unequal sums in cents, or in full if cents would hide the difference.
func showApart(a, b money.Amount) (string, string) {
	if a.Cents() == b.Cents() {
		return a.Grouped(), b.Grouped()
	}
	return a.Cents(), b.Cents()
}
