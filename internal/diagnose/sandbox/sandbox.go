// Package sandbox runs the real service in a small world of its own: a temporary
// ledger, synthetic exchanges and a clock that moves only when told. The demo,
// the self-check and the tests live here, far from the network and the owner's
// home.
package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/market"
	"attest/internal/market/alpaca"
	"attest/internal/market/synthetic"
	"attest/internal/service"
	"attest/internal/settings"
)

// A Sandbox is a Caller with a world that can be changed between calls.
type Sandbox struct {
	Home    home.Folder
	Service *service.Service
	// Exchanges stand in for the sources of the same names.
	Exchanges map[string]*synthetic.Source
	// Venues do so for the sources of perpetuals. They share nothing with Exchanges.
	Venues map[string]*synthetic.Perps
	// Stocks stands in for Alpaca.
	Stocks *synthetic.Stocks
	// OpenCache gives each new service its market cache. At first that is an empty one, in memory.
	OpenCache func() *market.Cache

	unixMilli atomic.Int64
}

// New returns a sandbox with its clock at the given time and nothing priced.
func New(start time.Time) (*Sandbox, error) {
	folder, err := os.MkdirTemp("", "attest-sandbox-")
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Home: home.Folder(folder), Exchanges: map[string]*synthetic.Source{}}
	s.unixMilli.Store(start.UnixMilli())
	for _, name := range settings.Parse(nil, "").Sources {
		s.Exchanges[name] = synthetic.New(name, s.Now)
	}
	s.Venues, s.Stocks = newVenues(s.Now), synthetic.NewStocks(alpaca.Name, s.Now)
	s.OpenCache = func() *market.Cache { return market.OpenCache("") }
	s.Service = s.NewService()
	return s, s.Configure()
}

// NewService returns one more service on the sandbox's home, as another process
// would have. The caller closes it.
func (s *Sandbox) NewService() *service.Service {
	return service.New(s.Home, service.World{
		Now:         s.Now,
		Cache:       s.OpenCache(),
		Source:      func(name string, _ settings.Market) market.Source { return s.Exchanges[name] },
		PerpSource:  func(name string, _ settings.Market) market.PerpSource { return s.Venues[name] },
		StockSource: func(settings.Market) market.StockSource { return s.Stocks },
	})
}

// Close removes the sandbox from the disk.
func (s *Sandbox) Close() error { return errors.Join(s.Service.Close(), os.RemoveAll(string(s.Home))) }

// Restart forgets everything that is not on the disk.
func (s *Sandbox) Restart() error {
	err := s.Service.Close()
	s.Service = s.NewService()
	return err
}

// Call implements api.Caller.
func (s *Sandbox) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	return s.Service.Call(ctx, request)
}

// Configure replaces config.yaml with the given lines. Unless they say
// otherwise the quote cache is off, so that a new price shows at once.
func (s *Sandbox) Configure(lines ...string) error {
	text := strings.Join(lines, "\n")
	if !strings.Contains(text, "quote_cache_seconds") {
		text = "quote_cache_seconds: 0\n" + text
	}
	if err := os.WriteFile(s.Home.Config(), []byte(text+"\n"), 0o600); err != nil {
		return err
	}
	// A file that is dated back is known to be finished, so the next call need not wait.
	return os.Chtimes(s.Home.Config(), time.Time{}, time.Now().Add(-time.Minute))
}

// Now reads the sandbox's clock.
func (s *Sandbox) Now() time.Time { return time.UnixMilli(s.unixMilli.Load()).UTC() }

// Wait moves the clock.
func (s *Sandbox) Wait(d time.Duration) { s.unixMilli.Add(d.Milliseconds()) }

// Price sets a coin's bid and ask on every exchange.
func (s *Sandbox) Price(coin, bid, ask string) {
	for _, exchange := range s.Exchanges {
		exchange.Set(coin, bid, ask)
	}
}

// Delist takes a coin off every exchange.
func (s *Sandbox) Delist(coin string) {
	for _, exchange := range s.Exchanges {
		exchange.Delist(coin)
	}
}

// Requests counts what the exchanges have been asked.
func (s *Sandbox) Requests() (n int) {
	for _, exchange := range s.Exchanges {
		n += exchange.Requests()
	}
	for _, venue := range s.Venues {
		n += venue.Requests()
	}
	return n + s.Stocks.Requests()
}
