package model_test

import (
	"math/big"
	"time"

	"attest/internal/api"
	"attest/internal/test/model"
)

// These steps set up cases of stocks that chance alone seldom comes to.

// startAfresh begins a run in a session, with limits that let a scene's orders pass, and returns a stock to trade.
func (s *simulation) startAfresh() string {
	s.goMidSession()
	settings := s.world.Settings
	settings.MaxOrderNotional, settings.MaxPositionNotional, settings.MaxDrawdownPct = model.Number("2500"), nil, nil
	settings.AllowedCoins, settings.MaxOrdersPerDay, settings.MaxDailyLoss = nil, 0, model.Number("500")
	s.configure(settings)
	s.compare("reset", api.Args{"amount": "1000"}, s.caughtUp().Reset(model.Number("1000")))
	stock := pick(s, s.coins...)
	s.list(stock, s.usual[stock], s.usual[stock])
	return stock
}

// closeQuietly goes to the bell, with a stock at its usual price until then.
func (s *simulation) closeQuietly(stock string) {
	bell := model.SessionAfter(s.world.Now).Close
	for minute := s.world.Now.Truncate(time.Minute); minute.Before(bell); minute = minute.Add(time.Minute) {
		s.addCandle(stock, flatBar(minute, s.usual[stock]))
	}
	s.moveClockTo(bell)
}

// openAt has a stock open the next session at a percentage of its usual price, and goes past that minute.
func (s *simulation) openAt(stock string, percent int64) {
	opens := s.nextSession().Open
	s.moveClockTo(opens)
	price := s.percentOfUsual(stock, percent)
	s.addCandle(stock, flatBar(opens, price))
	s.list(stock, price, price)
	if s.chance(50) {
		s.readPortfolio()
	}
	s.moveClock(time.Minute)
	s.readPortfolio()
}

// holdThroughAnAction holds a stock over an ex-date under a limit that any loss trips, as only a real fall may.
func (s *simulation) holdThroughAnAction() {
	stock := s.startAfresh()
	entry := buyOf(stock, "600")
	entry.TrailPct, entry.TakeProfitPct = model.Number("50"), model.Number("50")
	s.send(entry)
	waiting := buyOf(stock, "100")
	waiting.Limit, waiting.GTC, waiting.StopLoss = s.percentOfUsual(stock, 50), true, s.percentOfUsual(stock, 40)
	s.send(waiting)
	s.closeQuietly(stock)
	s.moveClockTo(s.nextSession().Open.Add(-time.Hour))
	s.send(buyOf(stock, "2")) // Its costs stay under the limit.

	usual := s.world.Settings
	strict := usual
	strict.MaxDailyLoss, strict.DayStartsAtFirstOrder = model.Number("1"), false
	s.configure(strict)
	// The four cases take turns.
	s.tally["action under a strict limit"]++
	turn := s.tally["action under a strict limit"]
	splits, percent := turn%2 == 0, []int64{100, 100, 90, 90}[turn%4]
	s.announce(stock, splits, !splits || s.chance(30))
	s.openAt(stock, percent)
	if s.account().Held(stock).Sign() > 0 {
		answer := s.caughtUp().Portfolio()
		s.compare("get_portfolio", nil, answer)
		tripped := answer["kill_switch.tripped"]
		if (tripped == "true") != (percent < 100) {
			s.fail("the stock opened at %d%% of its price, and kill_switch.tripped is %s", percent, tripped)
		}
		what := map[bool]string{true: "split", false: "dividend"}[splits]
		s.tally["switch tripped on the day of a "+what+": "+tripped]++
	}
	if percent < 100 { // The switch then stays on through the next action.
		strict.MaxDrawdownPct = model.Number("1")
		s.configure(strict)
		s.readPortfolio()
		s.announceAnything()
		s.openAt(stock, 100)
	}
	s.configure(usual)
}

// splitAwayDust holds and bids for the least of a share, which no reverse split leaves anything of.
func (s *simulation) splitAwayDust() {
	stock := s.startAfresh()
	o := model.Order{Session: "a", Coin: stock, Side: model.Buy, Size: model.Size{Quantity: model.Number("1e-8")}}
	s.send(o)
	s.setExitsOf(stock, model.Exits{StopLossPct: model.Number("50")})
	o.Limit, o.GTC = s.percentOfUsual(stock, 50), true
	s.send(o)
	opens := s.nextSession().Open
	if !s.hasAction(stock, opens) {
		s.report(stock, model.Action{Time: opens, New: big.NewRat(2, 1), Old: big.NewRat(3, 1)})
	}
	s.moveClockTo(opens)
	s.readPortfolio()
	s.readOrders()
}

// gapOvernight leaves stops and limits on both sides of a stock, queues more, and has it open past some of them.
func (s *simulation) gapOvernight() {
	stock := s.startAfresh()
	entry := buyOf(stock, "200")
	entry.StopLossPct, entry.TakeProfitPct = model.Number("15"), model.Number("5")
	s.send(entry)
	s.closeQuietly(stock)

	limit, stop, queued := buyOf(stock, "100"), buyOf(stock, "101"), buyOf(stock, "102")
	limit.Limit, limit.GTC, stop.Stop = s.percentOfUsual(stock, 95), true, s.percentOfUsual(stock, 105)
	queued.Limit, queued.Day = s.percentOfUsual(stock, pick[int64](s, 90, 110, 110, 130)), s.chance(50)
	sale := buyOf(stock, pick(s, "50", "190"))
	sale.Side = model.Sell
	patient := buyOf(stock, "103")
	patient.Limit, patient.GTC = s.percentOfUsual(stock, 110), true
	for _, o := range []model.Order{limit, stop, queued, patient, sale} {
		if s.chance(80) {
			s.send(o)
		}
	}
	last := model.Order{Session: "a", Coin: stock, Side: model.Buy, Size: model.Size{AllCash: true}}
	last.Limit = pick(s, nil, s.percentOfUsual(stock, 130))
	last.TakeProfit = s.percentOfUsual(stock, pick[int64](s, 110, 110, 140))
	s.send(last)
	s.openAt(stock, pick[int64](s, 80, 120))
}

// queueBeyondMeans queues a buy of shares for most of the cash, which a rise overnight puts out of reach.
func (s *simulation) queueBeyondMeans() {
	stock := s.startAfresh()
	s.closeQuietly(stock)
	shares := s.scaled(new(big.Rat).Quo(s.account().FreeCash(), s.usual[stock]), 80, 80, 8)
	s.send(model.Order{Session: "a", Coin: stock, Side: model.Buy, Size: model.Size{Quantity: shares}})
	s.openAt(stock, 130)
}

// openWithoutABar queues an order for a stock that is quoted before it trades.
func (s *simulation) openWithoutABar() {
	stock := s.startAfresh()
	s.closeQuietly(stock)
	o := buyOf(stock, "300")
	o.Limit, o.GTC = pick(s, nil, s.percentOfUsual(stock, 120)), s.chance(50)
	s.send(o)
	s.moveClockTo(s.nextSession().Open)
	s.advance(5 * time.Minute)
	s.readPortfolio()
	s.tradeDuring(0)
}

// goToOddDays trades on a Saturday, on the next holiday, and on the half day after that.
func (s *simulation) goToOddDays() {
	s.tradeOnNext(func(date time.Time) bool { return date.Weekday() == time.Saturday })
	s.tradeOnNext(model.IsHoliday)
	s.tradeOnNext(func(date time.Time) bool {
		session, trades := model.SessionOn(date)
		return trades && session.IsHalfDay()
	})
}

// tradeOnNext sends a plain order and a day order in the morning of the next date of some kind.
func (s *simulation) tradeOnNext(isOfKind func(date time.Time) bool) {
	date := s.world.Now.Truncate(day).Add(7*day + 15*time.Hour)
	for !isOfKind(date) {
		date = date.Add(day)
	}
	// Months of minutes would only take time.
	s.inEachAccount(func() { s.compare("cancel_order", api.Args{"all": true}, s.caughtUp().CancelAll("")) })
	stock := s.startAfresh()
	s.moveClockTo(date)
	o := buyOf(stock, "200")
	s.send(o)
	o.Limit, o.Day = s.percentOfUsual(stock, 50), true
	s.send(o)
	s.moveClockTo(model.SessionAfter(date).Close)
	s.readPortfolio()
}

// missSessions stays away for days, in which stocks split and pay. Alpaca may be failing meanwhile.
func (s *simulation) missSessions() {
	s.resume()
	for range 3 {
		s.buyWithATrail(pick(s, s.coins...))
	}
	fail := pick(s, nil, s.Stocks.Fail, s.Stocks.FailActions)
	for range pick(s, 2, 3, 8) {
		s.announceAnything()
		s.moveClockTo(s.nextSession().Open.Add(pick(s, 0, time.Hour, 9*time.Hour)))
		if fail != nil {
			s.readInVain(fail)
		}
	}
	s.readPortfolio()
}

// readInVain reads the account while its stocks' splits cannot be known. Nothing may come of that,
// so the model is not told.
func (s *simulation) readInVain(fail func(bool)) {
	fail(true)
	defer fail(false)
	answer := s.call("get_portfolio", nil)
	if answer.Field("positions.#") != "0" {
		if s.tally["read while splits were unknown"]++; answer.Field("equity") != "null" {
			s.fail("the account has an equity although its splits are unknown: %s", answer.JSON)
		}
	}
}

// reportLate has Alpaca tell of a split or a dividend only after the account has seen its price.
func (s *simulation) reportLate() {
	stock := s.startAfresh()
	s.send(buyOf(stock, "300"))
	s.setExitsOf(stock, model.Exits{TakeProfitPct: model.Number("5000")})
	s.moveClockTo(s.nextSession().Open)
	if s.hasAction(stock, s.world.Now) {
		return
	}
	splits := s.chance(50)
	act := s.randomAction(stock, s.world.Now, splits, !splits)
	s.movePriceBy(stock, act)
	s.moveClock(5 * time.Minute)
	s.readPortfolio()
	act.Reported = s.world.Now
	s.report(stock, act)
	s.moveClock(time.Minute)
	s.readPortfolio()
}
