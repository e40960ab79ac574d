// Package settings reads config.yaml. One table defines every setting; parsing,
// warnings and the documentation all follow it.
package settings

import (
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/alpaca"
	"attest/internal/market/exchanges"
	"attest/internal/money"
)

// Settings are the owner's choices for one account. They are shared between
// calls, so nobody changes them.
type Settings struct {
	// NewMarket and StartingBalance are those of an account that is opened now.
	NewMarket       account.Market
	StartingBalance money.Amount
	// Terms are those of a crypto account. TermsOn gives any market's.
	Terms account.Terms
	// hasFee and hasQuoteAge are set if the file names those, whose defaults differ for stocks.
	hasFee, hasQuoteAge bool
	// allowedStocks is allowed_symbols as a stocks account reads it.
	allowedStocks []account.Symbol
	DedupeWindow  time.Duration
	ClaimCheck    ClaimCheck
	// AskToCorrect has the model mend a wrong reply.
	AskToCorrect bool
	Market
	Hosting
	Guard Guard
	// NotifyURL is a secret: whoever has it can write to the owner's chat.
	NotifyURL string

	// FromHermes is set if the file is the plugin's copy of settings that the owner gives to Hermes.
	FromHermes bool
	// Warnings name each key that was unknown or fell back to its default.
	Warnings []string
	// Broken is set when the file could not be read at all. The other fields
	// then hold defaults, which may be laxer than the owner meant.
	Broken error
	// Overridden lists the names under "accounts".
	Overridden []string
}

// Market holds the settings that say where prices come from.
type Market struct {
	Sources []string
	// PerpSources are the venues of perpetuals.
	PerpSources []string
	// URLs holds the base URL of every exchange, by its name.
	URLs       map[string]string
	Alpaca     alpaca.Access
	QuoteCache time.Duration
	DemoFeed   market.DemoMode
}

// A Kind is the shape of a setting's value.
type Kind string

// The kinds of setting.
const (
	Number Kind = "number"
	Text   Kind = "text"
	Switch Kind = "switch"
	List   Kind = "list"
	Map    Kind = "map"
)

// A Setting is one key of config.yaml.
type Setting struct {
	Key string
	// Default is written as it would be typed, and may be empty.
	Default string
	Meaning string
	Value
}

// A Value describes what a setting accepts, and stores what it is given.
type Value struct {
	Kind  Kind
	Range string
	// store leaves the settings as they were if it returns an error.
	store func(*Settings, *yaml.Node) error
}

// MaxBalance is the most that an account can start with.
func MaxBalance() money.Amount { return money.New(1, 12) }

// Table lists every setting.
func Table() []Setting {
	return slices.Concat(trading(), limits(), prices(), stockPrices(), checking(), guarding(), hosting(), alerting(),
		[]Setting{overrides()})
}

func trading() []Setting {
	return []Setting{
		{"market", string(account.Spot), "What a new account trades; never changes an existing account",
			oneOf(account.MarketNames(), func(s *Settings, name string) { s.NewMarket = account.Market(name) })},
		{"starting_balance", "10000",
			"USDT (USD for stocks) for a new account and for a reset; never changes an existing account",
			positive("1e12", func(s *Settings, n money.Amount) { s.StartingBalance = n })},
		{"fee_bps", "10", "Fee on each fill, in hundredths of a percent; unless it is set, a stock pays none",
			between("0", "1000", func(s *Settings, n money.Amount) { s.Terms.FeeBps = n })},
		{"slippage_bps", "5", "How far a fill's price moves against the order, in hundredths of a percent",
			between("0", "1000", func(s *Settings, n money.Amount) { s.Terms.SlippageBps = n })},
		{"fill_model", "top",
			"How an order is priced: top adds slippage to the best price, book walks the exchange's order book",
			oneOf([]string{"top", "book"}, func(s *Settings, model string) {
				s.Terms.FillModel = account.FillModel(model)
			})},
		{"maintenance_margin_bps", "50",
			"The share of its notional at which a perpetual is liquidated in a replay, in hundredths of a percent",
			between("0", "5000", func(s *Settings, n money.Amount) { s.Terms.MaintenanceBps = n })},
		{"dedupe_window_seconds", "10",
			"How long an equal order from the same session counts as a duplicate; 0 turns that off",
			between("0", "3600", func(s *Settings, n money.Amount) { s.DedupeWindow = seconds(n) })},
	}
}

func prices() []Setting {
	table := []Setting{
		{"max_quote_age_seconds", "10",
			"An older quote neither fills nor marks; a stock's may be 60 s old unless this is set, and never older",
			between("1", "300", func(s *Settings, n money.Amount) { s.Terms.MaxQuoteAgeSeconds = n })},
		{"quote_cache_seconds", "2", "How long a quote is reused",
			between("0", "2", func(s *Settings, n money.Amount) { s.QuoteCache = seconds(n) })},
		{"sources", strings.Join(exchanges.Names(), ", "), "The exchanges to ask, in order",
			listOf(sourceNames(), func(s *Settings, names []string) { s.Sources = names })},
		{"perp_sources", "",
			"The venues of perpetuals, in order; okx and then hyperliquid, unless sources or okx_url narrows that",
			listOf(exchanges.PerpNames(), func(s *Settings, names []string) { s.PerpSources = names })},
	}
	for _, exchange := range exchanges.All() {
		table = append(table, baseURL(exchange.Name, exchange.Title, exchange.DefaultURL))
	}
	for _, exchange := range exchanges.Perps() {
		if !slices.Contains(exchanges.Names(), exchange.Name) {
			table = append(table, baseURL(exchange.Name, exchange.Title, exchange.DefaultURL))
		}
	}
	return append(table, Setting{"demo_feed", "off",
		"Shows what an outage looks like: stale makes every quote 60 s old, down fails every source and sends nothing",
		oneOf([]string{"off", "stale", "down"}, func(s *Settings, mode string) { s.DemoFeed = market.DemoMode(mode) })})
}

func baseURL(name, title, defaultURL string) Setting {
	return Setting{name + "_url", defaultURL, "Base URL of " + title,
		webAddress(func(s *Settings, url string) { s.URLs[name] = url })}
}

func seconds(n money.Amount) time.Duration { return time.Duration(n.Shift(9).Int64()) }
