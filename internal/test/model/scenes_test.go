package model_test

import (
	"math/big"
	"strconv"

	"attest/internal/api"
	"attest/internal/test/model"
)

// These steps set up cases that chance alone seldom comes to.

// sellAboveTheLimit lowers the size limit under a position, and then sells all or most of that.
func (s *simulation) sellAboveTheLimit() {
	coin, usual := s.likelyHeldCoin(), s.world.Settings
	strict := usual
	strict.MaxOrderNotional, strict.MaxOrderExemptsSells = model.Number("10"), s.chance(50)
	s.configure(strict)
	size := pick(s, model.Size{Quantity: s.account().Held(coin)}, model.Size{Percent: model.Number("50")})
	s.send(model.Order{Session: s.randomSession(), Coin: coin, Side: model.Sell, Size: size})
	s.configure(usual)
}

// sellPartOfAPosition buys with exits, and then sells half before those can fill.
func (s *simulation) sellPartOfAPosition() {
	o := model.Order{Session: s.randomSession(), Coin: pick(s, s.coins...), Side: model.Buy}
	o.Notional = s.scaled(big.NewRat(400, 1), 50, 100, 2)
	o.TrailPct, o.TakeProfitPct = s.randomPercent(), s.randomPercent()
	s.send(o)
	half := model.Size{Percent: model.Number("50")}
	s.send(model.Order{Session: o.Session, Coin: o.Coin, Side: model.Sell, Size: half})
	s.readPortfolio()
}

// raiseABid rests a buy, tries to make it huge, and then amends its limit to above the market.
func (s *simulation) raiseABid() {
	o := model.Order{Session: s.randomSession(), Coin: pick(s, s.coins...), Side: model.Buy, GTC: true}
	usual := s.usual[o.Coin]
	o.Notional, o.Limit = s.scaled(big.NewRat(200, 1), 60, 100, 2), s.scaled(usual, 80, 80, 12)
	id, err := strconv.Atoi(s.sendOnce(o)["order_id"])
	if err != nil {
		return // It was refused.
	}
	huge := model.Change{Size: model.Size{Quantity: model.Number("1e15")}}
	s.compare("amend_order", api.Args{"order_id": id, "quantity": "1e15"}, s.caughtUp().Amend(id, huge))
	change := model.Change{Limit: s.scaled(usual, 120, 120, 12)}
	args := api.Args{"order_id": id, "limit_price": s.spell(change.Limit)}
	s.compare("amend_order", args, s.caughtUp().Amend(id, change))
}

// spendAllOfALittle starts a run with so little that an order for all the cash passes the limits.
func (s *simulation) spendAllOfALittle() {
	s.compare("reset", api.Args{"amount": "150"}, s.caughtUp().Reset(model.Number("150")))
	s.sendOnce(buyOf(pick(s, s.coins...), "200"))
	s.send(model.Order{Session: "a", Coin: pick(s, s.coins...), Side: model.Buy, Size: model.Size{AllCash: true}})
	s.reset()
}
