package settings

import (
	"slices"

	"attest/internal/market/exchanges"
)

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
