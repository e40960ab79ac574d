package model_test

import (
	"fmt"
	"math/big"
	"slices"

	"attest/internal/test/model"
)

func (s *simulation) randomSession() string { return pick(s, "a", "a", "b") }

func (s *simulation) randomClientID() string {
	return pick(s, "", "", fmt.Sprint("step-", s.step), fmt.Sprint("often-", s.random.IntN(30)))
}

func (s *simulation) likelyHeldCoin() string {
	coin := pick(s, s.coins...)
	for tries := 0; tries < 5 && s.account().Held(coin).Sign() == 0; tries++ {
		coin = pick(s, s.coins...)
	}
	return coin
}

func buyOf(coin, sum string) model.Order {
	return model.Order{Session: "a", Coin: coin, Side: model.Buy, Size: model.Size{Notional: model.Number(sum)}}
}

func (s *simulation) randomOrder() model.Order { return s.randomOrderOn(pick(s, s.coins...)) }

func (s *simulation) randomOrderOn(coin string) model.Order {
	o := model.Order{
		Session: s.randomSession(), ClientID: s.randomClientID(), DryRun: s.chance(8),
		Coin: coin, Side: pick(s, model.Buy, model.Sell),
	}
	if !s.perps && s.account().Held(o.Coin).Sign() == 0 && s.chance(70) {
		o.Side = model.Buy
	}
	o.Size = s.randomSize(o.Coin, o.Side)
	if s.perps {
		o.Leverage, o.ReduceOnly = s.randomLeverage(o), s.chance(4) || s.closes(coin, o.Side) && s.chance(25)
	}
	if quote, listed := s.world.Quotes[o.Coin]; listed && s.chance(25) {
		usual := s.usual[o.Coin]
		o.Limit = pick(s, quote.Bid, quote.Ask, s.scaled(quote.Ask, 99, 101, 14), s.around(usual, 50, 12))
	}
	if s.chance(55) {
		s.makeResting(&o)
	}
	if s.stocks && (o.Side == model.Sell && s.chance(25) || s.chance(1)) {
		if o.TrailsBy = s.randomPercent(); s.chance(95) {
			o.Limit, o.Stop, o.GTC = nil, nil, false
		}
	}
	if s.stocks && s.chance(30) {
		o.GTC, o.Day = false, true
	}
	return o
}

// closes reports whether a side is that of the orders which reduce a position.
func (s *simulation) closes(coin, side string) bool {
	return side != s.account().HeldSide(coin) && (!s.perps || s.account().Held(coin).Sign() > 0)
}

// randomSize favours the edges: exactly the limit, all the cash, one unit more than is held.
func (s *simulation) randomSize(coin, side string) model.Size {
	held, freeCash := s.account().Held(coin), s.scaled(s.account().FreeCash(), 100, 100, 30)
	switch lot, sells := s.random.IntN(100), s.closes(coin, side); {
	case lot < 30:
		return model.Size{Notional: s.randomSum()}
	case lot < 40:
		limit := s.world.Settings.MaxOrderNotional
		return model.Size{Notional: pick(s, limit, limit, freeCash, model.Number("0.0001"), model.Number("-5"))}
	case lot < 41 || lot < 50 && sells:
		return model.Size{All: true}
	case lot < 51 && !sells:
		return model.Size{AllCash: true}
	case lot < 52 || lot < 65 && sells:
		return model.Size{Percent: model.Number(pick(s, "50", "50", "33.33333333", "99.5", "100", "0.000001", "101"))}
	case lot < 88 && sells:
		oneMore := new(big.Rat).Add(held, model.Number("1e-8"))
		return model.Size{Quantity: pick(s, held, oneMore, s.scaled(held, 0, 100, 10), s.scaled(held, 0, 50, 8))}
	}
	return model.Size{Quantity: s.randomQuantity(coin)}
}

func (s *simulation) randomSum() *big.Rat {
	return s.scaled(big.NewRat(1200, 1), 0, 100, pick(s, 0, 2, 11))
}

func (s *simulation) randomQuantity(coin string) *big.Rat {
	return s.scaled(new(big.Rat).Quo(s.randomSum(), s.usual[coin]), 100, 100, pick(s, 3, 8, 12))
}

// threePrices are in rising order: an entry, with an exit on each side of it.
func (s *simulation) threePrices(coin string) []*big.Rat {
	prices := []*big.Rat{s.notablePrice(coin), s.notablePrice(coin), s.notablePrice(coin)}
	slices.SortFunc(prices, (*big.Rat).Cmp)
	return prices
}

// makeResting gives an order a price to wait at, or exits, or both.
func (s *simulation) makeResting(o *model.Order) {
	prices := s.threePrices(o.Coin)
	entry := prices[1]
	waitsAsStop := (entry.Cmp(s.usual[o.Coin]) > 0) == (o.Side == model.Buy)
	switch {
	case s.chance(20):
	case waitsAsStop != s.chance(10):
		if o.Stop = entry; s.chance(95) {
			o.Limit = nil
		}
	default:
		o.Limit, o.GTC = entry, true
	}
	if (s.perps || o.Side == model.Buy) && s.chance(60) || s.chance(2) {
		o.Exits = s.randomExits(o.Side, prices)
	}
}

// randomExits are for a position of a side. They may use the outer two of three prices, or percentages.
func (s *simulation) randomExits(side string, prices []*big.Rat) (exits model.Exits) {
	stop, target := prices[0], prices[2]
	if side == model.Sell {
		stop, target = target, stop
	}
	switch s.random.IntN(4) {
	case 0, 1:
		exits.StopLoss = stop
	case 2:
		exits.StopLossPct = s.randomPercent()
	}
	switch s.random.IntN(4) {
	case 0, 1:
		exits.TakeProfit = target
	case 2:
		exits.TakeProfitPct = s.randomPercent()
	}
	if s.chance(35) {
		exits.TrailPct = s.randomPercent()
	}
	return exits
}

func (s *simulation) randomPercent() *big.Rat {
	if s.chance(3) {
		return model.Number(pick(s, "100", "0.00000001"))
	}
	return model.Number(pick(s, "1", "3", "5", "10", "20", "50", "7.12345678"))
}
