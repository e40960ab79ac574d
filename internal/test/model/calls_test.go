package model_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"attest/internal/api"
	"attest/internal/test/model"
)

func (s *simulation) placeOrder() { s.send(s.randomOrder()) }

func (s *simulation) repeatOrder() {
	o := s.lastOrder
	switch s.random.IntN(4) {
	case 0:
		o.Session = s.randomSession()
	case 1:
		o.ClientID = s.randomClientID()
	}
	s.send(o)
}

func (s *simulation) randomSession() string { return pick(s, "a", "a", "b") }

func (s *simulation) randomClientID() string {
	return pick(s, "", "", fmt.Sprint("step-", s.step), fmt.Sprint("often-", s.random.IntN(30)))
}

// randomOrder favours the edges: exactly the limit, all the cash, one unit more than is held.
func (s *simulation) randomOrder() model.Order {
	o := model.Order{
		Session: s.randomSession(), ClientID: s.randomClientID(), DryRun: s.chance(8),
		Coin: pick(s, coins...), Side: pick(s, model.Buy, model.Sell),
	}
	if s.account().Held(o.Coin).Sign() == 0 && s.chance(70) {
		o.Side = model.Buy
	}
	usual, held := model.Number(usualPrices[o.Coin]), s.account().Held(o.Coin)
	sum := s.scaled(big.NewRat(1200, 1), 0, 100, pick(s, 0, 2, 11))
	switch lot := s.random.IntN(100); {
	case lot < 35:
		o.Notional = sum
	case lot < 45:
		o.Notional = pick(s, s.world.Settings.MaxOrderNotional, s.scaled(s.account().FreeCash(), 100, 100, 30), model.Number("0.0001"), model.Number("-5"))
	case lot < 48 || lot < 60 && o.Side == model.Sell:
		o.All = true
	case lot < 85 && o.Side == model.Sell:
		o.Quantity = pick(s, held, new(big.Rat).Add(held, model.Number("1e-8")), s.scaled(held, 0, 100, 10), s.scaled(held, 0, 50, 8))
	default:
		o.Quantity = s.scaled(sum.Quo(sum, usual), 100, 100, pick(s, 3, 8, 12))
	}
	if quote, listed := s.world.Quotes[o.Coin]; listed && s.chance(25) {
		o.Limit = pick(s, quote.Bid, quote.Ask, s.scaled(quote.Ask, 99, 101, 14), s.scaled(usual, 50, 150, 12))
	}
	if s.chance(55) {
		s.makeResting(&o)
	}
	return o
}

// makeResting gives an order a price to wait at, or exits, or both.
func (s *simulation) makeResting(o *model.Order) {
	// Three prices in rising order: the entry, with an exit on each side of it.
	prices := []*big.Rat{s.notablePrice(o.Coin), s.notablePrice(o.Coin), s.notablePrice(o.Coin)}
	slices.SortFunc(prices, (*big.Rat).Cmp)
	entry := prices[1]
	waitsAsStop := (entry.Cmp(model.Number(usualPrices[o.Coin])) > 0) == (o.Side == model.Buy)
	switch {
	case s.chance(20):
	case waitsAsStop != s.chance(10):
		if o.Stop = entry; s.chance(95) {
			o.Limit = nil
		}
	default:
		o.Limit, o.GTC = entry, true
	}
	if o.Side == model.Buy && s.chance(60) || s.chance(2) {
		o.StopLoss, o.TakeProfit = pick(s, prices[0], prices[0], nil), pick(s, prices[2], prices[2], nil)
	}
}

// send spells an order in one of the ways that models do.
func (s *simulation) send(o model.Order) {
	args := api.Args{
		"symbol": pick(s, o.Coin, o.Coin+"-USDT", "$"+strings.ToLower(o.Coin), o.Coin+"/usd"),
		"side":   pick(s, o.Side, strings.ToUpper(o.Side)), "client_order_id": o.ClientID, "dry_run": o.DryRun,
		"quantity": s.spell(o.Quantity), "notional": s.spell(o.Notional), "limit_price": s.spell(o.Limit),
		"stop_price": s.spell(o.Stop), "stop_loss": s.spell(o.StopLoss), "take_profit": s.spell(o.TakeProfit),
		"note": pick(s, "", "dip", "trend"),
	}
	if o.All {
		args["quantity"] = "all"
	}
	if o.GTC {
		args["time_in_force"] = "gtc"
	}
	s.lastOrder, s.Who.Session = o, o.Session
	s.compare("paper_order", args, s.account().Place(o))
}

func (s *simulation) spell(amount *big.Rat) any {
	if amount == nil {
		return pick[any](s, nil, "")
	}
	return pick[any](s, model.Text(amount), json.Number(model.Text(amount)))
}

func (s *simulation) readPortfolio() { s.compare("get_portfolio", nil, s.account().Portfolio()) }

func (s *simulation) readPnL() { s.compare("get_pnl", nil, s.account().PnL()) }

func (s *simulation) readOrders() {
	status, limit := pick(s, "", "open", "filled", "cancelled"), pick(s, 1, 8)
	s.compare("get_orders", api.Args{"status": status, "limit": limit}, s.account().Orders(status, limit))
}

func (s *simulation) cancel() {
	id, byOwner := pick(s, s.account().NotableIDs()...), s.chance(25)
	operation := "cancel_order"
	if byOwner {
		operation = "force_cancel"
	}
	s.compare(operation, api.Args{"order_id": id}, s.account().Cancel(id, byOwner))
}

func (s *simulation) resume() { s.compare("resume", nil, s.account().Resume()) }

func (s *simulation) writeOff() {
	coin := pick(s, coins...)
	s.compare("write_off", api.Args{"symbol": coin}, s.account().WriteOff(coin))
}

func (s *simulation) reset() {
	balance := model.Number(pick(s, "", "", "800", "31415.926535"))
	s.compare("reset", api.Args{"amount": s.spell(balance)}, s.account().Reset(balance))
}
