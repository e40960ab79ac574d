package settings

import (
	"slices"
	"strings"
	"time"

	"attest/internal/market"
	"attest/internal/market/alpaca"
	"attest/internal/market/exchanges"
	"attest/internal/money"
)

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

// sourceNames are what the setting sources may list: the exchanges of every market.
func sourceNames() []string {
	return slices.Concat(exchanges.Names(), without(exchanges.PerpNames(), exchanges.Names()))
}

// chooseSources divides the setting sources between the markets, once all settings are read.
func (m *Market) chooseSources() {
	if m.PerpSources == nil {
		m.PerpSources = m.impliedPerpSources()
	}
	if m.Sources = among(m.Sources, exchanges.Names()); len(m.Sources) == 0 {
		m.Sources = exchanges.Names()
	}
}

// impliedPerpSources asks no venue that the other settings suggest is unwanted.
func (m *Market) impliedPerpSources() []string {
	all, named := exchanges.PerpNames(), among(m.Sources, exchanges.PerpNames())
	perpsOnly := without(all, exchanges.Names())
	isNarrowed := len(without(exchanges.Names(), m.Sources)) > 0 || len(among(named, perpsOnly)) > 0
	switch {
	case len(named) == 0:
		return perpsOnly
	case isNarrowed:
		return named
	case m.isRedirected(all[0]):
		// Real prices must not stand in for those of a test server.
		return slices.DeleteFunc(all, func(name string) bool { return !m.isRedirected(name) })
	}
	return all
}

// isRedirected reports whether a venue's base URL is not one of its own hosts.
func (m *Market) isRedirected(name string) bool {
	return exchanges.PerpNamed(name).New(m.URLs[name]).Info().Unofficial
}

func among(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(others, name) })
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
