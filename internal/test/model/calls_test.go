package model_test

import (
	"fmt"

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

// send places an order. If the refusal names the largest that would pass, it may try that one.
func (s *simulation) send(o model.Order) {
	answer := s.sendOnce(o)
	if answer["largest_order.quantity"] == "" || !s.chance(30) {
		return
	}
	o.ClientID = fmt.Sprint("largest-", s.random.Uint64())
	o.Size = pick(s,
		model.Size{Quantity: model.Number(answer["largest_order.quantity"])},
		model.Size{Notional: model.Number(answer["largest_order.notional"])},
	)
	switch code := s.sendOnce(o)["code"]; code {
	case "":
		s.tally["largest order passed"]++
	case "order_too_large", "position_too_large", "insufficient_cash", "insufficient_position", "below_minimum",
		"insufficient_liquidity":
		s.fail("the largest order that would pass is %s", code)
	}
}

func (s *simulation) sendOnce(o model.Order) model.Fields {
	s.lastOrder, s.Who.Session = o, o.Session
	answer := s.caughtUp().Place(o)
	s.compare("paper_order", s.spellOrder(o), answer)
	return answer
}

func (s *simulation) readPortfolio() { s.compare("get_portfolio", nil, s.caughtUp().Portfolio()) }

func (s *simulation) readPnL() { s.compare("get_pnl", nil, s.caughtUp().PnL()) }

func (s *simulation) readOrders() {
	status, limit := pick(s, "", "open", "filled", "cancelled", "closed"), pick(s, 1, 8)
	s.compare("get_orders", api.Args{"status": status, "limit": limit}, s.caughtUp().Orders(status, limit))
}

// likelyOpenID may also be that of the last order, or of one yet to come.
func (s *simulation) likelyOpenID() int {
	ids := s.account().NotableIDs()
	if len(ids) > 2 && s.chance(80) {
		ids = ids[2:]
	}
	return pick(s, ids...)
}

func (s *simulation) cancel() {
	id, byOwner := s.likelyOpenID(), s.chance(25)
	operation := "cancel_order"
	if byOwner {
		operation = "force_cancel"
	}
	s.compare(operation, api.Args{"order_id": id}, s.caughtUp().Cancel(id, byOwner))
}

func (s *simulation) cancelAll() {
	coin := pick(s, "", pick(s, s.coins...), pick(s, s.coins...))
	s.compare("cancel_order", api.Args{"all": true, "symbol": coin}, s.caughtUp().CancelAll(coin))
}

func (s *simulation) setExits() {
	coin := s.likelyHeldCoin()
	s.setExitsOf(coin, s.randomExits(s.account().HeldSide(coin), s.threePrices(coin)))
}

func (s *simulation) setExitsOf(coin string, exits model.Exits) {
	args := s.spellExits(exits)
	args["symbol"] = coin
	s.compare("set_exits", args, s.caughtUp().SetExits(s.Who.Session, coin, exits))
}

func (s *simulation) amend() {
	id := s.likelyOpenID()
	o, isOpen := s.account().OpenOrder(id)
	if !isOpen {
		o = s.lastOrder
	}
	change := s.randomChange(o)
	for range pick(s, 1, 1, 1, 2) {
		args := api.Args{
			"order_id": id, "quantity": s.spellQuantity(change.Size),
			"limit_price": s.spell(change.Limit), "stop_price": s.spell(change.Stop),
		}
		s.compare("amend_order", args, s.caughtUp().Amend(id, change))
	}
}

func (s *simulation) randomChange(o model.Order) (change model.Change) {
	if s.chance(50) {
		if change.Size = s.randomSize(o.Coin, o.Side); change.Notional != nil || change.AllCash {
			change.Size = model.Size{Quantity: s.scaled(s.randomQuantity(o.Coin), 100, 300, 8)}
		}
	}
	switch {
	case s.chance(15):
	case (o.Stop != nil) != s.chance(4):
		change.Stop = s.notablePrice(o.Coin)
	default:
		change.Limit = s.notablePrice(o.Coin)
	}
	return change
}

func (s *simulation) resume() { s.compare("resume", nil, s.caughtUp().Resume()) }

func (s *simulation) writeOff() {
	coin := pick(s, s.coins...)
	s.compare("write_off", api.Args{"symbol": coin}, s.caughtUp().WriteOff(coin))
}

func (s *simulation) reset() {
	balance := pick(s, "", "", "800", "31415.926535")
	s.compare("reset", api.Args{"amount": balance}, s.caughtUp().Reset(model.Number(balance)))
}
