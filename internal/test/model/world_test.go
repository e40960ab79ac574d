package model_test

import (
	"math/big"
	"slices"
	"time"

	"attest/internal/api"
	"attest/internal/test/model"
)

const day = 24 * time.Hour

var (
	accountNames = []string{"default", "second"}
	// Only major coins, which any venue may price.
	majorCoins  = []string{"BTC", "ETH", "SOL", "DOGE"}
	usualPrices = map[string]string{
		"BTC": "68816.3", "ETH": "3100.07", "SOL": "100", "DOGE": "0.00000921",
		"AAPL": "231.07", "BRK.B": "480", "F": "9.87", "LINK": "4.2",
	}
)

// scaled multiplies by a random factor between two percentages, and keeps so many decimals.
func (s *simulation) scaled(n *big.Rat, low, high int64, decimals int) *big.Rat {
	millionths := low*10_000 + s.random.Int64N((high-low)*10_000+1)
	return model.Nearest(n, big.NewRat(millionths, 1_000_000), decimals)
}

// around is a random price up to a percentage from another, but within the market's swing.
func (s *simulation) around(price *big.Rat, percent int64, decimals int) *big.Rat {
	percent = min(percent, s.swing)
	return s.scaled(price, 100-percent, 100+percent, decimals)
}

func (s *simulation) list(coin string, bid, ask *big.Rat) {
	s.setBook(coin, s.levels(coin, bid, 99, 100), s.levels(coin, ask, 100, 101))
}

func (s *simulation) setBook(coin string, bids, asks []model.Level) {
	spelledBids, spelledAsks := spellLevels(bids), spellLevels(asks)
	s.note("%s at %s / %s", coin, spelledBids, spelledAsks)
	if _, listed := s.world.Quotes[coin]; !listed {
		if s.haltedSomewhere(coin) {
			s.forgetMarket() // The status that a delisted pair was last asked for would hide its halt for a while.
		}
		s.serve(coin, s.world.Candles[coin]...)
	}
	s.world.Quotes[coin] = model.Quote{Bid: bids[0].Price, Ask: asks[0].Price, Bids: bids, Asks: asks}
	for _, exchange := range s.sources() {
		exchange.SetBook(coin, spelledBids, spelledAsks)
	}
	if s.perps {
		s.moveMark(coin)
	}
	s.publishLatest(coin)
}

func (s *simulation) movePrice() {
	coin := pick(s, s.coins...)
	usual := s.usual[coin]
	near, far := s.scaled(usual, 95, 105, 12), s.around(usual, s.swing, 10)
	bid := pick(s, usual, usual, usual, s.notablePrice(coin), near, far)
	widest := new(big.Rat).Mul(bid, big.NewRat(100+s.widestSpread, 100))
	if s.stocks && s.chance(85) { // The widest is too wide for a stock to fill at.
		widest = s.scaled(widest, 100, 100, 18)
		widest.Sub(widest, model.Number("1e-8"))
	}
	s.list(coin, bid, pick(s, bid, bid, widest, s.scaled(bid, 100, 101, 14), s.scaled(bid, 100, 101, 18)))
}

func (s *simulation) spoilQuote() {
	coin := pick(s, s.coins...)
	usual := s.usual[coin]
	if s.chance(50) {
		s.list(coin, pick(s, new(big.Rat), s.scaled(usual, 101, 120, 12), s.scaled(usual, 50, 90, 12)), usual)
		return
	}
	s.delist(coin)
}

// delist spares a perpetual in an outage of candles. Whether attest then learns of it hangs on when its
// list of contracts runs out, which the model does not know.
func (s *simulation) delist(coin string) {
	if s.perps && s.world.CandlesDown {
		return
	}
	s.note("%s delisted", coin)
	delete(s.world.Quotes, coin)
	for _, source := range s.sources() {
		source.Delist(coin)
	}
}

func (s *simulation) setVenue(name string, venue model.Venue) {
	s.note("%s: %+v", name, venue)
	// A status that could not be had is kept too, and would hide that a venue does not trade a perpetual.
	if was := s.world.Venues[name]; was.Halted != venue.Halted || s.perps && was.Down && !venue.Down {
		for _, coin := range s.coins {
			s.source(name).Halt(coin, coin == venue.Halted || s.perps && s.world.TradedAt[coin] != name)
		}
		s.forgetMarket() // The service would keep the pairs' statuses for a while.
	}
	s.world.Venues[name] = venue
	s.source(name).Fail(venue.Down)
	s.source(name).SetAge(venue.Lag)
}

func (s *simulation) disturbVenue() {
	limit := s.world.Settings.MaxQuoteAge
	venue := pick(s, model.Venue{Down: true}, model.Venue{Lag: limit}, model.Venue{Lag: limit + time.Millisecond})
	for _, name := range s.venues {
		if s.chance(50) {
			s.setVenue(name, venue)
		}
	}
	// Which venue may stand in for another's candles is beyond the model, so these fail together.
	// Kraken, which keeps only 12 hours of minutes, is thus never the one source of history.
	if venue.Down {
		s.failCandles(true)
	}
}

func (s *simulation) haltedSomewhere(coin string) bool {
	halts := func(name string) bool { return s.world.Venues[name].Halted == coin }
	return s.perps || slices.ContainsFunc(s.venues, halts) // A perpetual is traded at one venue only.
}

// haltCoin halts a coin on some venues, and often on all.
func (s *simulation) haltCoin() {
	coin := s.likelyHeldCoin()
	for _, name := range s.venues {
		if venue := s.world.Venues[name]; s.chance(85) {
			venue.Halted = coin
			s.setVenue(name, venue)
		}
	}
}

// showAbsurdTick has one venue quote a coin far from the others for a few calls. The model is not told.
func (s *simulation) showAbsurdTick() {
	s.endOutages()
	coin, name := s.likelyHeldCoin(), pick(s, s.venues[0], pick(s, s.venues...))
	// The tick is held against the last price that the service saw, so it must have seen this one.
	s.readPortfolio()
	quote, answer := s.world.Quotes[coin], s.caughtUp().Quote(coin)
	if s.compare("get_quote", api.Args{"symbol": coin}, answer); answer["code"] != "" {
		return
	}
	absurd := model.Text(new(big.Rat).Mul(quote.Bid, model.Number(pick(s, "1e6", "0.001", "1.3", "0.75"))))
	s.note("%s alone has %s at %s", name, coin, absurd)
	s.source(name).Set(coin, absurd, absurd)
	for range 3 {
		pick(s, s.readPortfolio, func() { s.send(s.randomOrderOn(coin)) })()
	}
	s.source(name).SetBook(coin, spellLevels(quote.Bids), spellLevels(quote.Asks))
	s.tally["absurd tick"]++
}

// endOutages brings back every venue and every coin.
func (s *simulation) endOutages() {
	for _, name := range s.venues {
		s.setVenue(name, model.Venue{})
	}
	s.failCandles(false)
	s.failCandlesOf("")
	s.relist()
}

func (s *simulation) relist() {
	for _, coin := range s.coins {
		if _, listed := s.world.Quotes[coin]; !listed {
			s.list(coin, s.usual[coin], s.usual[coin])
		}
	}
}

func (s *simulation) passTime() {
	window := s.world.Settings.DedupeWindow
	wait := pick(s, time.Millisecond, time.Second, 9*time.Second, time.Minute, 5*time.Minute, window, time.Hour)
	if s.chance(10) {
		untilMidnight := s.world.Now.Truncate(day).Add(day).Sub(s.world.Now)
		wait = pick(s, untilMidnight-time.Millisecond, untilMidnight, untilMidnight+2*time.Minute, day, 3*day)
	}
	s.moveClock(wait)
}

func (s *simulation) turnClockBack() {
	by := pick(s, time.Millisecond, 5*time.Second, time.Minute, 10*time.Minute, time.Hour, 25*time.Hour)
	if !s.canGoBack(by) {
		s.settleOnTheHour()
	}
	if s.canGoBack(by) {
		s.moveClock(-by)
		s.tally["clock turned back"]++
	}
}

func (s *simulation) canGoBack(by time.Duration) bool {
	cannot := func(name string) bool { return !s.accounts[name].CanGoBackTo(s.world.Now.Add(-by)) }
	return !slices.ContainsFunc(accountNames, cannot)
}

func (s *simulation) settleOnTheHour() {
	s.moveClock(s.world.Now.Truncate(time.Hour).Add(time.Hour).Sub(s.world.Now))
	s.inEachAccount(s.readPortfolio)
}

func (s *simulation) inEachAccount(do func()) {
	current := s.Who.Account
	for _, s.Who.Account = range accountNames {
		do()
	}
	s.Who.Account = current
}

func (s *simulation) moveClock(by time.Duration) {
	switch {
	case s.stocks:
		s.passSessions(by)
		return
	case s.perps:
		s.announceFunding(s.world.Now.Add(by))
	}
	s.advance(by)
	s.tradeDuring(by)
}

func (s *simulation) advance(by time.Duration) {
	s.Wait(by)
	s.world.Now = s.world.Now.Add(by)
	s.note("the time is %s", s.world.Now)
}

func (s *simulation) restart() {
	s.note("restart")
	s.Must(s.Restart())
}

func (s *simulation) switchAccount() { s.Who.Account = pick(s, accountNames...) }
