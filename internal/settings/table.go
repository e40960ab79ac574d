// Package settings reads config.yaml. One table defines every setting; parsing,
// warnings and the documentation all follow it.
package settings

import (
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"attest/internal/account"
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
	// store leaves the settings as they were if it returns an error, unless that is a caveat.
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

func seconds(n money.Amount) time.Duration { return time.Duration(n.Shift(9).Int64()) }
