package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/home"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/market/binance"
	"attest/internal/market/kraken"
	"attest/internal/market/okx"
	"attest/internal/settings"
)

// A World is where a Service gets its time and its prices.
type World struct {
	Now func() time.Time
	// Source returns the source of that name.
	Source func(name string, s settings.Market) market.Source
	Cache  *market.Cache
}

// RealWorld has the machine's clock, the exchanges, and the home's market cache.
func RealWorld(folder home.Folder) World {
	return World{Now: time.Now, Cache: market.OpenCache(folder.Cache()), Source: func(name string, s settings.Market) market.Source {
		switch name {
		case "kraken":
			return kraken.New(s.KrakenURL)
		case "binance":
			return binance.New(s.BinanceURL)
		}
		return okx.New(s.OKXURL)
	}}
}

// A Service is the Caller that does the work itself, on the ledger and settings
// of one home. It is safe for concurrent use.
type Service struct {
	folder home.Folder
	world  World
	config settings.File

	mu     sync.Mutex
	ledger *ledger.Ledger
	feeds  map[feedKey]*market.Feed
}

// NewService touches nothing until the first call.
func NewService(folder home.Folder, world World) *Service {
	return &Service{folder: folder, world: world, config: settings.File{Path: folder.Config()}, feeds: map[feedKey]*market.Feed{}}
}

// Close releases the ledger. No call may be in progress.
func (s *Service) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	opened := s.ledger
	if s.ledger = nil; opened == nil {
		return nil
	}
	return opened.Close()
}

// Home returns the folder that the service works in.
func (s *Service) Home() home.Folder { return s.folder }

// Settings returns the settings in force for an account.
func (s *Service) Settings(accountName string) *settings.Settings {
	return s.config.For(cmp.Or(accountName, broker.DefaultAccount))
}

// Ledger returns the home's ledger, opening it if need be.
func (s *Service) Ledger(ctx context.Context) (_ *ledger.Ledger, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ledger == nil {
		if err = s.folder.Create(); err == nil {
			s.ledger, err = ledger.OpenSQLite(ctx, s.folder.Ledger(), s.world.Now)
		}
	}
	return s.ledger, err
}

// A feedKey is the settings that a feed depends on. Accounts that agree on them
// share a feed, and so its requests.
type feedKey struct {
	sources, okx, kraken, binance string
	maxAge, cacheFor              time.Duration
	demo                          market.DemoMode
}

// Feed returns the market as some settings describe it.
func (s *Service) Feed(config *settings.Settings) *market.Feed {
	key := feedKey{
		strings.Join(config.Sources, ","), config.OKXURL, config.KrakenURL, config.BinanceURL,
		config.Terms.MaxQuoteAge(), config.QuoteCache, config.DemoFeed,
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.feeds[key] == nil {
		feed := market.Config{MaxAge: key.maxAge, CacheFor: key.cacheFor, Demo: key.demo, Cache: s.world.Cache, Now: s.world.Now}
		for _, name := range config.Sources {
			feed.Sources = append(feed.Sources, s.world.Source(name, config.Market))
		}
		s.feeds[key] = market.NewFeed(feed)
	}
	return s.feeds[key]
}

// A call is what an operation works with.
type call struct {
	service  *Service
	request  Request
	args     *arguments
	broker   *broker.Broker
	warnings []string
}

// Call implements Caller.
func (s *Service) Call(ctx context.Context, request Request) (answer json.RawMessage, err error) {
	defer func() {
		if bug := recover(); bug != nil {
			answer, err = nil, fmt.Errorf("internal error in %s: %v", request.Operation, bug)
		}
	}()
	op, known := Lookup(request.Operation)
	if !known {
		return nil, fmt.Errorf("there is no operation %.60q", request.Operation)
	}
	name := cmp.Or(request.Account, broker.DefaultAccount)
	if refusal := cmp.Or(checkAccountName(name, account.UnknownAccount), checkID("session", request.Session, maxSessionLength, account.InvalidArgument)); refusal != nil {
		return Encode(Reject(refusal))
	}
	books, err := s.Ledger(ctx)
	if err != nil {
		return nil, err
	}
	config := s.Settings(name)
	c := &call{service: s, request: request, broker: &broker.Broker{
		Ledger: books, Feed: s.Feed(config), Settings: config, Account: name, Session: request.Session,
	}}
	c.broker.Replay = c.replayMarket
	c.args, c.warnings = readArguments(op, request.Arguments)
	result, err := op.run(ctx, c)
	if errors.Is(err, ledger.ErrNoAccount) {
		result, err = Reject(c.refuseMissingAccount()), nil
	}
	if err != nil {
		return nil, err
	}
	c.annotate(ctx, result.Shared())
	return Encode(result)
}

func (c *call) refuseMissingAccount() *account.Refusal {
	if c.broker.Account == broker.DefaultAccount {
		return c.refuseBrokenConfig()
	}
	return account.Refuse(account.UnknownAccount, "There is no account named %[1]s. "+
		"The owner can list the accounts with `attest accounts`, or open this one with `attest accounts create %[1]s`.", c.broker.Account)
}

// refuseBrokenConfig returns nil if the settings could be read.
func (c *call) refuseBrokenConfig() *account.Refusal {
	if c.broker.Settings.Broken == nil {
		return nil
	}
	return account.Refuse(account.BadConfig, "config.yaml cannot be read (%v). The owner's limits may be stricter than the defaults, "+
		"so nothing was done. The owner has to mend that file.", c.broker.Settings.Broken)
}
