// Package service carries out the operations of the api. A handler reads the arguments,
// asks the desk and words the result; it opens no transaction itself.
package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"attest/internal/account"
	"attest/internal/audit"
	"attest/internal/desk"
	"attest/internal/home"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/market/alpaca"
	"attest/internal/market/exchanges"
	"attest/internal/report"
	"attest/internal/settings"
)

// A World is where a Service gets its time and its prices.
type World struct {
	Now func() time.Time
	// Source returns the source of that name.
	Source func(name string, s settings.Market) market.Source
	// PerpSource is the same for perpetuals. A world without it has none.
	PerpSource func(name string, s settings.Market) market.PerpSource
	// StockSource is the same for stocks.
	StockSource func(s settings.Market) market.StockSource
	Cache       *market.Cache
}

// RealWorld has the machine's clock, the exchanges, and the home's market cache.
func RealWorld(folder home.Folder) World {
	source := func(name string, s settings.Market) market.Source { return exchanges.Named(name).New(s.URLs[name]) }
	perpSource := func(name string, s settings.Market) market.PerpSource {
		return exchanges.PerpNamed(name).New(s.URLs[name])
	}
	stockSource := func(s settings.Market) market.StockSource { return alpaca.New(s.Alpaca) }
	return World{
		Now: time.Now, Source: source, PerpSource: perpSource, StockSource: stockSource,
		Cache: market.OpenCache(folder.Cache()),
	}
}

// A Service is the api.Caller that does the work itself, on the ledger and settings
// of one home. It is safe for concurrent use.
type Service struct {
	folder home.Folder
	world  World
	config *settings.File
	// candles and folds are shared by all reports.
	candles report.CandleCache
	folds   *report.Folds
	reports together[reportQuestion, builtReport]
	// audits are where incremental verifications go on from.
	audits audit.Follower

	mu sync.Mutex
	// ledgers holds those opened so far by database_url, and current is the last used.
	ledgers map[string]*ledger.Ledger
	current *ledger.Ledger
	feeds   map[feedKey]*market.Feed
}

// New touches nothing until the first call.
func New(folder home.Folder, world World) *Service {
	return &Service{
		folder: folder, world: world, config: settings.NewFile(folder), folds: new(report.Folds),
		ledgers: map[string]*ledger.Ledger{}, feeds: map[feedKey]*market.Feed{},
	}
}

// Close releases the ledger. No call may be in progress.
func (s *Service) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, opened := range s.ledgers {
		err = errors.Join(err, opened.Close())
	}
	clear(s.ledgers)
	s.current = nil
	return err
}

// Home returns the folder that the service works in.
func (s *Service) Home() home.Folder { return s.folder }

// Settings returns the settings in force for an account.
func (s *Service) Settings(accountName string) *settings.Settings {
	return s.config.For(cmp.Or(accountName, desk.DefaultAccount))
}

// SettingsText returns config.yaml as it stands, for a caller that has to notice a change.
func (s *Service) SettingsText() string { return s.config.Text() }

// Ledger returns the home's ledger, opening it if need be.
func (s *Service) Ledger(ctx context.Context) (*ledger.Ledger, error) {
	return s.ledgerFor(ctx, s.Settings(""))
}

// Adopt puts an open ledger in place of the home's file, before the first call. Close closes it.
// That is how tests give a service a disk that fails.
func (s *Service) Adopt(store *ledger.Ledger) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ledgers[""] = store
}

func (s *Service) ledgerFor(ctx context.Context, config *settings.Settings) (store *ledger.Ledger, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch url := config.DatabaseURL; {
	case config.Broken != nil && s.current != nil:
		// A slip in the file must not move a running server to another ledger.
		return s.current, nil
	case config.BeingSaved():
		return nil, config.TryAgain()
	case s.ledgers[url] != nil:
		store = s.ledgers[url]
	case url != "":
		store, err = ledger.OpenPostgres(ctx, url)
	default:
		if err = s.folder.Create(); err == nil {
			store, err = ledger.OpenSQLite(ctx, s.folder.Ledger(), s.world.Now)
		}
	}
	if err == nil {
		s.ledgers[config.DatabaseURL], s.current = store, store
	}
	return store, err
}

// A feedKey is the settings that a feed depends on. Accounts that agree on them
// share a feed, and so its requests.
type feedKey struct {
	// sources has the name and URL of each, spot's and then those of perpetuals.
	sources                       string
	alpaca                        alpaca.Access
	maxAge, stockMaxAge, cacheFor time.Duration
	demo                          market.DemoMode
}

// Feed returns the market as some settings describe it.
func (s *Service) Feed(config *settings.Settings) *market.Feed {
	var sources []string
	for _, name := range slices.Concat(config.Sources, []string{"and"}, config.PerpSources) {
		sources = append(sources, name, config.URLs[name])
	}
	key := feedKey{
		sources: strings.Join(sources, " "), alpaca: config.Alpaca, cacheFor: config.QuoteCache, demo: config.DemoFeed,
		maxAge: config.Terms.MaxQuoteAge(), stockMaxAge: config.TermsOn(account.Stocks).MaxQuoteAge(),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.feeds[key] == nil {
		feed := market.Config{
			MaxAge: key.maxAge, StockMaxAge: key.stockMaxAge, CacheFor: key.cacheFor, Demo: key.demo,
			Cache: s.world.Cache, Now: s.world.Now,
		}
		for _, name := range config.Sources {
			feed.Sources = append(feed.Sources, s.world.Source(name, config.Market))
		}
		if s.world.PerpSource != nil {
			for _, name := range config.PerpSources {
				feed.PerpSources = append(feed.PerpSources, s.world.PerpSource(name, config.Market))
			}
		}
		if s.world.StockSource != nil {
			feed.StockSource = s.world.StockSource(config.Market)
		}
		s.feeds[key] = market.NewFeed(feed)
	}
	return s.feeds[key]
}
