package service

import (
	"fmt"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/market/hyperliquid"
	"attest/internal/money"
)

// This file words what only a perpetual's results have.

// summarizePerpFill tells a fill by what it did to the position, which a side alone does not say.
func summarizePerpFill(fill account.Filled) api.Common {
	coin, currency, left := fill.Order.Symbol.Coin(), fill.Order.Symbol.Currency(), fill.Leaves
	if fill.Order.Liquidation {
		return summarize("%s", tellLiquidation(fill))
	}
	verb, outcome := "Bought", ""
	if fill.Order.Side == account.Sell {
		verb = "Sold"
	}
	if fill.Closes.IsPositive() {
		outcome = fmt.Sprintf(", a %s %s on this trade", gainOrLoss(fill.Realized), currency)
	}
	position := fmt.Sprintf("That closed the %s %s", coin, fill.Order.Side.Opposite().Direction())
	switch {
	case left.IsZero():
	case fill.Closes.IsPositive() && fill.Opens().IsPositive():
		position += ", and the account is now " + describeStance(left, coin)
	default:
		position = "The account is now " + describeStance(left, coin)
	}
	return summarize("%s %s%s. %s; cash is now %s %s.",
		verb, describeTrade(fill), outcome, position, fill.Cash.Cents(), currency)
}

func describeStance(s account.Stance, coin string) string {
	liquidation := "liquidation price " + s.LiquidationPrice.Price()
	if s.LiquidationPrice.IsZero() {
		liquidation = "no liquidation price"
	}
	return fmt.Sprintf("%s %s %s at %sx (margin %s, %s)",
		s.Side, s.Quantity.Grouped(), coin, s.Leverage, s.Margin.Cents(), liquidation)
}

func tellLiquidation(fill account.Filled) string {
	symbol := fill.Order.Symbol
	return fmt.Sprintf("The %s of %s %s was liquidated at %s %s on %s, and lost its margin of %s %[5]s.",
		fill.Order.Side.Opposite().Direction(), fill.Quantity.Grouped(), symbol.Coin(), fill.Price.Price(),
		symbol.Currency(), market.Stamp(fill.Time), fill.Realized.Neg().Cents())
}

// withStance adds to an order the position that it leaves.
func withStance(order *api.Order, left account.Stance) {
	if !left.IsZero() {
		order.Leverage, order.LiquidationPrice = left.Leverage, &left.LiquidationPrice
	}
}

func describePerpetual(held account.Position) *api.Perpetual {
	stance := held.Stance()
	if stance.IsZero() {
		return nil
	}
	return &api.Perpetual{
		Side: stance.Side, EntryPrice: held.AverageCost(), Leverage: held.Leverage, Margin: held.Margin,
		LiquidationPrice: stance.LiquidationPrice, FundingPaid: held.FundingPaid, Source: held.Source,
	}
}

// warnOfLateStop tells of a stop that would come too late: one that an order has or is, or that stands on its coin.
func warnOfLateStop(entry ledger.OrderEntry, s account.State) []string {
	var stance account.Stance
	stops := s.StopsOf(entry.Order.Symbol)
	switch e := entry.Event.(type) {
	case account.Filled:
		stance = e.Leaves
		if stop, _ := e.ExitLevels(); e.Opens().IsPositive() {
			stops = append(stops, stop)
		}
	case account.Placed:
		return warnOfLateResting(e.Resting, s)
	case account.Amended:
		return warnOfLateResting(e.Resting, s)
	}
	return warnOfStopsBeyond(stance, stops, entry.Order.Terms)
}

func warnOfLateResting(r account.Resting, s account.State) []string {
	if s.WouldAdd(r) {
		stop, _ := r.ExpectedExits()
		return warnOfStopsBeyond(s.WouldLeave(r), []money.Amount{stop}, r.Terms)
	}
	warnings := warnOfStopsBeyond(s.Positions[r.Symbol].Stance(), []money.Amount{r.StopPrice}, r.Terms)
	if r.IsStop() && !r.OnlyCloses() {
		warnings = append(warnings, "This stop is not reduce_only. If the position shrinks or ends first, it can "+
			"open one on the other side, and the kill switch would cancel it. For a stop that only protects, "+
			"use set_exits or reduce_only.")
	}
	return warnings
}

// warnOfStopsBeyond skips a stop of zero, which is none.
func warnOfStopsBeyond(stance account.Stance, stops []money.Amount, terms account.Terms) []string {
	i := slices.IndexFunc(stops, func(stop money.Amount) bool {
		return !stop.IsZero() && stance.IsLiquidatedBefore(stop, terms.SlippageBps)
	})
	if i < 0 {
		return nil
	}
	return []string{fmt.Sprintf("The stop at %s would fill beyond the liquidation price of %s, so the position "+
		"would be liquidated first and lose its whole margin. Move the stop nearer, or use less leverage.",
		stops[i].Price(), stance.LiquidationPrice.Price())}
}

// warnOfCollateral says so if a result has a price from the venue that is not margined in USDT.
func warnOfCollateral(books desk.Books, result api.Result) []string {
	if books.State.Market != account.Perps {
		return nil
	}
	venue := hyperliquid.Exchange().Name
	uses := slices.ContainsFunc(quotesIn(result), func(q api.Quote) bool { return q.Source == venue })
	for _, held := range books.State.Positions {
		uses = uses || held.Source == venue
	}
	if !uses {
		return nil
	}
	return []string{"Hyperliquid's contracts are margined in USDC, which this account counts as USDT."}
}

func quotesIn(result api.Result) []api.Quote {
	switch r := result.(type) {
	case *api.OrderResult:
		if r.Quote != nil {
			return []api.Quote{*r.Quote}
		}
	case *api.QuoteResult:
		if r.Quote != nil {
			return []api.Quote{*r.Quote}
		}
		return r.Quotes
	}
	return nil
}
