package model_test

import (
	"math/big"
	"slices"
	"time"

	"attest/internal/api"
	"attest/internal/test/model"
)

// openStockMarket gives each stock a last close.
func (s *simulation) openStockMarket() {
	s.world.Actions = map[string][]model.Action{}
	lastMinute := model.SessionAfter(s.world.Now.Add(-3 * day)).Close.Add(-time.Minute)
	for _, stock := range s.coins {
		s.addCandle(stock, flatBar(lastMinute, s.usual[stock]))
	}
}

func flatBar(minute time.Time, price *big.Rat) model.Candle {
	return model.Candle{Time: minute, Open: price, High: price, Low: price, Close: price, HasVolume: true}
}

// nextSession is the first that has yet to open.
func (s *simulation) nextSession() model.Session {
	session := model.SessionAfter(s.world.Now)
	if session.Open.After(s.world.Now) {
		return session
	}
	return model.SessionAfter(session.Close)
}

// goMidSession waits for the next session, unless one is under way and no bell is near.
func (s *simulation) goMidSession() {
	if !model.InHours(s.world.Now.Add(-2*time.Minute)) || !model.InHours(s.world.Now.Add(2*time.Minute)) {
		s.moveClockTo(s.nextSession().Open.Add(time.Hour))
	}
}

func (s *simulation) moveClockTo(t time.Time) { s.moveClock(t.Sub(s.world.Now)) }

// passBell goes to a time about an open or a close. From a night it mostly goes to the next open.
func (s *simulation) passBell() {
	opens, closes := s.nextSession().Open, model.SessionAfter(s.world.Now).Close
	if model.InHours(s.world.Now) && s.chance(70) {
		s.moveClockTo(closes.Add(pick(s, -time.Millisecond, 0, 0, time.Minute, 2*time.Hour, 5*time.Hour)))
		return
	}
	s.moveClockTo(opens.Add(pick(s, -time.Millisecond, 0, 30*time.Second, time.Minute, 3*time.Minute, time.Hour)))
}

// passSessions moves the clock from open to open, since prices change their scale there.
func (s *simulation) passSessions(by time.Duration) {
	for end := s.world.Now.Add(by); s.world.Now.Before(end); {
		from, opens := s.world.Now, s.nextSession().Open
		span := min(end.Sub(from), opens.Sub(from))
		s.advance(span)
		s.tradeInSession(from)
		s.tradeDuring(span)
		if s.world.Now.Equal(opens) {
			s.takeActions()
		}
	}
}

// tradeInSession mostly gives bars to the first and the last minute of a session, and to a few between, as they pass.
func (s *simulation) tradeInSession(from time.Time) {
	session := model.SessionAfter(from)
	between := func() time.Time { return session.Open.Add(time.Duration(s.random.IntN(210)) * time.Minute) }
	for _, minute := range []time.Time{session.Open, between(), between(), session.Close.Add(-time.Minute)} {
		for _, stock := range s.coins {
			if end := minute.Add(time.Minute); end.After(from) && !end.After(s.world.Now) && s.chance(90) {
				s.publish(stock, minute)
			}
		}
	}
}

// announce gives a stock a split, a dividend or both at the next open, unless it has one then.
func (s *simulation) announce(stock string, splits, pays bool) {
	if opens := s.nextSession().Open; !s.hasAction(stock, opens) {
		s.report(stock, s.randomAction(stock, opens, splits, pays))
	}
}

func (s *simulation) announceAnything() {
	splits := s.chance(60)
	s.announce(s.likelyHeldCoin(), splits, !splits || s.chance(25))
}

func (s *simulation) hasAction(stock string, opens time.Time) bool {
	return slices.ContainsFunc(s.world.Actions[stock], func(act model.Action) bool { return act.Time.Equal(opens) })
}

func (s *simulation) randomAction(stock string, opens time.Time, splits, pays bool) model.Action {
	act := model.Action{Time: opens}
	if splits {
		act.New, act.Old = big.NewRat(pick[int64](s, 3, 4, 14, 40), 1), big.NewRat(2, 1)
		// Prices stay near those that they began at.
		if s.usual[stock].Cmp(model.Number(usualPrices[stock])) < s.random.IntN(2) {
			act.New, act.Old = act.Old, act.New
		}
	}
	if pays {
		act.Dividend = s.scaled(act.Adjust(s.usual[stock]), 1, pick[int64](s, 2, 2, 15), 6)
	}
	return act
}

func (s *simulation) report(stock string, act model.Action) {
	s.note("%s at %s: %s for %s, and a dividend of %s", stock, act.Time, act.New, act.Old, act.Dividend)
	s.world.Actions[stock] = append(s.world.Actions[stock], act)
	if act.New != nil {
		s.Stocks.AddSplit(stock, act.Time, act.New.Num().Int64(), act.Old.Num().Int64())
	}
	if act.Dividend != nil {
		s.Stocks.AddDividend(stock, act.Time, model.Text(act.Dividend))
	}
}

// takeActions moves the prices of the stocks whose ex-date opens now.
func (s *simulation) takeActions() {
	for _, stock := range s.coins {
		for _, act := range s.world.Actions[stock] {
			if act.Time.Equal(s.world.Now) {
				s.movePriceBy(stock, act)
			}
		}
	}
}

func (s *simulation) movePriceBy(stock string, act model.Action) {
	s.usual[stock] = act.Adjust(s.usual[stock])
	s.list(stock, s.usual[stock], s.usual[stock])
}

// lagQuotes makes the quotes too old to fill at for a few calls, or just young enough.
func (s *simulation) lagQuotes() {
	s.goMidSession()
	limit := min(time.Minute, s.world.Settings.MaxQuoteAge)
	s.setVenue(model.Alpaca, model.Venue{Lag: pick(s, limit-time.Millisecond, limit)})
	s.send(buyOf(pick(s, s.coins...), "50"))
	for range 3 {
		pick(s, s.placeOrder, s.placeOrder, s.readPortfolio, s.amend, s.setExits, s.readQuote)()
	}
	s.setVenue(model.Alpaca, model.Venue{})
}

func (s *simulation) readQuote() {
	stock := pick(s, s.coins...)
	s.compare("get_quote", api.Args{"symbol": stock}, s.caughtUp().Quote(stock))
}
