package model_test

import (
	"math/big"
	"time"

	"attest/internal/api"
	"attest/internal/test/model"
)

// These steps leave settling behind, in ways that chance alone seldom comes to.

// buyWithATrail places a small buy whose exits lie far enough off to last a while.
func (s *simulation) buyWithATrail(coin string) {
	o := model.Order{Session: s.randomSession(), Coin: coin, Side: model.Buy}
	o.Notional = s.scaled(big.NewRat(200, 1), 60, 100, 2)
	o.TrailPct = model.Number(pick(s, "3", "5", "10", "20"))
	o.TakeProfitPct = model.Number(pick(s, "", "10", "50"))
	if s.perps {
		o.Side = pick(s, model.Buy, model.Sell)
	}
	s.send(o)
}

// holdUpACoin goes on trading while one coin has no candles, and then lets that coin catch up.
func (s *simulation) holdUpACoin() {
	s.endOutages()
	held := pick(s, s.coins...)
	s.buyWithATrail(held)
	s.buyWithATrail(pick(s, s.coins...))
	pick(s, s.failCandlesOf, s.failCandlesOf, s.delist)(held)
	s.moveClock(pick(s, 5*time.Minute, time.Hour, time.Hour, 6*time.Hour))
	if !s.perps && s.world.CandlesFailOf == held { // The quote passes most stops, which must wait for their candles.
		fallen := s.percentOfUsual(held, 85)
		s.list(held, fallen, fallen)
	}
	s.buyWithATrail(pick(s, s.coins...))
	s.send(s.randomOrderOn(held))
	if s.chance(50) {
		s.compare("cancel_order", api.Args{"all": true}, s.caughtUp().CancelAll(""))
	}
	s.endOutages()
	s.readPortfolio()
}

// drawCoinsApart raises one coin's trailing stop while another coin is held up, for an import to resume both.
func (s *simulation) drawCoinsApart() {
	s.endOutages()
	s.resume()
	ahead, held := s.coins[0], s.coins[1]
	for _, coin := range []string{ahead, held} {
		s.list(coin, s.usual[coin], s.usual[coin])
		s.buyWithATrail(coin)
		s.setExitsOf(coin, model.Exits{TrailPct: model.Number("80")})
	}
	s.failCandlesOf(held)
	s.drift(ahead, time.Hour)
	s.moveClock(time.Hour)
	s.readPortfolio()
}

// sitOutAnOutage trades one coin while the orders on another fall about ten minutes behind, or more.
func (s *simulation) sitOutAnOutage() {
	s.endOutages()
	s.buyWithATrail(pick(s, s.coins...))
	plain := model.Order{Session: "a", Coin: pick(s, s.coins...), Side: model.Buy}
	plain.Notional = s.scaled(big.NewRat(300, 1), 90, 100, 2)
	s.send(plain)
	s.failCandles(true)
	s.moveClock(pick(s, 10*time.Minute, 11*time.Minute, time.Hour, day))
	s.buyWithATrail(plain.Coin)
	plain.Side, plain.Size = model.Sell, model.Size{Percent: model.Number("50")}
	s.send(plain)
	s.readPortfolio()
}

// stayAway leaves trailing stops alone for so long that their coins are read by the hour.
func (s *simulation) stayAway() {
	s.endOutages()
	s.resume()
	for range 3 {
		s.buyWithATrail(pick(s, s.coins...))
	}
	absence, slowly := 5*time.Hour+time.Duration(s.random.Int64N(10*3600))*time.Second, s.chance(40)
	if slowly {
		absence += 2 * day
	}
	for _, coin := range s.coins {
		s.drift(coin, absence)
	}
	s.moveClock(absence)
	if slowly {
		s.catchUpSlowly()
	}
	s.readPortfolio()
}

// drift gives the time to come small candles in nearly every hour, so that most hours reach no order.
func (s *simulation) drift(coin string, span time.Duration) {
	price := s.usual[coin]
	for at := time.Minute; at < span; at += time.Duration(1+s.random.IntN(70)) * time.Minute {
		c := model.Candle{Time: s.world.Now.Add(at).Truncate(time.Minute), Open: price, HasVolume: true}
		c.Low, c.High = s.scaled(price, 99, 100, 14), s.scaled(price, 100, 101, 14)
		c.Close = pick(s, c.Low, c.Open, c.High, c.High)
		s.addCandle(coin, c)
		price = c.Close
	}
}
