package model_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	feed "attest/internal/market"
	"attest/internal/test/model"
)

// A simulation does the same things to the real service and to the model.
type simulation struct {
	*sandbox.Script
	market
	t      *testing.T
	seed   uint64
	random *rand.Rand

	world    *model.World
	accounts map[string]*model.Account
	// usual holds the price that each coin keeps coming back to. Splits and dividends move a stock's.
	usual map[string]*big.Rat
	// lastOrder is sent again now and then, as agents do.
	lastOrder model.Order
	// cache is the market's, if that is kept in memory.
	cache *feed.Cache

	// step counts the steps taken, and answers those of the service that were compared with the model's.
	step, answers int
	tally         map[string]int
	// trail holds the latest steps, to be shown after a difference.
	trail []note
}

func newSimulation(t *testing.T, script *sandbox.Script, m market, seed uint64) *simulation {
	s := &simulation{
		Script: script, market: m, t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 0)),
		world: &model.World{
			Now: script.Now(), Venues: map[string]model.Venue{}, Quotes: map[string]model.Quote{},
			Rules: map[string]model.Rules{}, Candles: map[string][]model.Candle{},
		},
		accounts: map[string]*model.Account{}, usual: map[string]*big.Rat{}, tally: map[string]int{},
	}
	s.world.Met = s.tally
	for _, coin := range s.coins {
		s.usual[coin] = model.Number(usualPrices[coin])
	}
	s.setRules()
	switch {
	case s.perps:
		s.listContracts()
	case s.stocks:
		s.openStockMarket()
	}
	s.endOutages()
	s.changeSettings()
	for _, name := range accountNames {
		s.accounts[name] = s.world.Open()
		s.compare("create_account", api.Args{"name": name}, model.Fields{"status": "done"})
	}
	s.lastOrder = s.randomOrder()
	return s
}

func (s *simulation) run(steps int) {
	s.setPace()
	for nextMove := firstMove; s.step < steps; s.step++ {
		if s.takeStep(); s.step == nextMove {
			nextMove += nextMove
			s.moveHome()
		}
	}
	s.inEachAccount(func() {
		s.readPortfolio()
		s.compare("verify", nil, model.Fields{"ok": "true"})
	})
}

func (s *simulation) account() *model.Account {
	return s.accounts[cmp.Or(s.Who.Account, accountNames[0])]
}

// ordersShown is how many of the latest orders are compared after a difference.
const ordersShown = 30

// withoutHours are the operations whose results do not say whether the stock market is open.
var withoutHours = []string{"verify"}

// compare calls the service, and ends the test unless it answers as the model did.
func (s *simulation) compare(operation string, args api.Args, want model.Fields) {
	answer := s.call(operation, args)
	if s.stocks && want["code"] == "" && !slices.Contains(withoutHours, operation) {
		want = maps.Clone(want)
		maps.Copy(want, s.world.DescribeHours())
	}
	if differences := differencesOf(answer, want); differences != "" {
		// The cause is often an order that went another way unseen.
		orders := s.call("get_orders", api.Args{"limit": ordersShown})
		s.fail("%s\n%s\nin the orders: %s\n%s",
			differences, answer.JSON, differencesOf(orders, s.account().Orders("", ordersShown)), orders.JSON)
	}
	s.answers++
	outcome := cmp.Or(want["code"], want["status"], "read")
	if want["replayed"] == "true" {
		outcome = "replayed"
	}
	s.tally[operation+" "+outcome]++
	s.note("  = %s %s", outcome, want["order_id"])
	if basis := want["orders.0.priced_from"]; basis != "" {
		s.tally["priced from "+basis]++
	}
}

func differencesOf(answer sandbox.Answer, want model.Fields) string {
	var differences []string
	for path := range want {
		if got := field(answer, path); got != want[path] {
			differences = append(differences, fmt.Sprintf("%s is %s, but the model has %s", path, got, want[path]))
		}
	}
	slices.Sort(differences)
	return strings.Join(differences, "; ")
}

func (s *simulation) call(operation string, args api.Args) sandbox.Answer {
	s.pause()
	return s.callAtOnce(operation, args)
}

func (s *simulation) callAtOnce(operation string, args api.Args) sandbox.Answer {
	request := s.Who.With(operation, args)
	text, err := s.Call(s.Context, request)
	s.note("%s of %q in session %s: %s", operation, s.Who.Account, s.Who.Session, request.Arguments)
	if err != nil {
		s.fail("fault: %v", err)
	}
	s.checkRateLimits()
	return s.Read(text, nil)
}

func pick[T any](s *simulation, choices ...T) T { return choices[s.random.IntN(len(choices))] }

func (s *simulation) chance(percent int) bool { return s.random.IntN(100) < percent }
