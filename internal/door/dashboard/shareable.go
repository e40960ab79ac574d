package dashboard

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/lazy"
	"attest/internal/report"
	"attest/internal/session"
)

// A saved page leaves the owner's machine. The functions here take out of each answer
// what could name a file, a server, a token or another account.

func shareableOverview(o api.Overview) api.Overview {
	o.Summary, o.PaperMode, o.RecentFills = "", api.PaperMode{}, nil
	o.Warnings = shareableWarnings(o.Warnings)
	o.OpenOrders, o.Fills = shareableOrders(o.OpenOrders), shareableOrders(o.Fills)
	if o.Settling != nil {
		o.Settling = &api.Settling{Through: o.Settling.Through}
	}
	return o
}

// shareableOrders keeps only what the page shows, so the sender can see all that is sent.
func shareableOrders(orders []api.Order) []api.Order {
	shown := make([]api.Order, len(orders))
	for i, o := range orders {
		shown[i] = api.Order{
			Status: o.Status, Symbol: o.Symbol, Side: o.Side, Time: o.Time, Request: o.Request, Note: o.Note,
			Quantity: o.Quantity, Price: o.Price, Notional: o.Notional, Fee: o.Fee,
			RealizedPnL: o.RealizedPnL, StopPrice: o.StopPrice,
			Leverage: o.Leverage, Closed: o.Closed, Liquidation: o.Liquidation,
			LimitPrice: o.LimitPrice, TradesAt: o.TradesAt, ExpiresAt: o.ExpiresAt,
		}
	}
	return shown
}

// warningsOfFigures are the warnings that bear on the figures, each with what a stranger is told.
var warningsOfFigures = []struct {
	pattern func() *regexp.Regexp
	shared  string
}{
	{lazy.Regexp(`^This account has a fill priced by `),
		"This account has a fill that was not priced by the exchange's own host."},
	{lazy.Regexp(`^([\w.-]+ has no live price) `), "$1."},
	{lazy.Regexp(`^(The position in [\w.]+ is settled only up to [\dTZ:-]+) `),
		"$1, so these figures may be out of date."},
	{lazy.Regexp(`(settled only up to [\dTZ:-]+) `), "Open orders are $1, so these figures may be out of date."},
	{lazy.Regexp(`^(The price of [\w.-]+) .* (is over \d+% from the last accepted price) `),
		"$1 $2, and no other source could confirm it."},
	{lazy.Regexp(`^The prices of midnight UTC could not be had[\w ,.'&]+$`), "$0"},
	{lazy.Regexp(`^The exchange has no candle for [\w .]+$`), "$0"},
	{lazy.Regexp(`^The clock is behind the ledger's last entry`), "$0."},
	{lazy.Regexp(`^[\w.]+ (split [\d.]+ for|paid a dividend of) [\w ,.:-]+$`), "$0"},
	{lazy.Regexp(`^Hyperliquid's contracts are margined in USDC[\w ,]+\.$`), "$0"},
}

// shareableWarnings only counts a warning that it does not know, since that may quote the settings.
func shareableWarnings(warnings []string) []string {
	shared := []string{}
	for _, warning := range warnings {
		for _, known := range warningsOfFigures {
			if match := known.pattern().FindStringSubmatchIndex(warning); match != nil {
				shared = append(shared, string(known.pattern().ExpandString(nil, known.shared, warning, match)))
				break
			}
		}
	}
	if others := len(warnings) - len(shared); others > 0 {
		shared = append(shared, fmt.Sprintf("Warnings that were shown only to the maker of this file: %d.", others))
	}
	return shared
}

// shareableReport drops the cause of each unknown figure, which follows the reason
// in brackets and may be a network's error.
func shareableReport(r api.Report) report.Report {
	shared := r.Report
	shared.Unknown = map[string]string{}
	for figure, reason := range r.Unknown {
		shared.Unknown[figure], _, _ = strings.Cut(reason, " (")
	}
	shared.Refusals.Latest = shareableRefusals(r.Refusals.Latest)
	// The verdict quotes the reason for an unknown return.
	if reason, unknown := r.Unknown["return_pct"]; unknown {
		shared.Verdict.Headline = strings.ReplaceAll(r.Verdict.Headline, reason, shared.Unknown["return_pct"])
	}
	return shared
}

// codesOfRules are the refusals whose reasons quote only the order, the books and the limits.
var codesOfRules = []account.Code{
	account.KillSwitch, account.SymbolNotAllowed, account.TooManyOrdersToday, account.TooManyOrders,
	account.LimitNotMarketable, account.BelowMinimum, account.OrderTooLarge, account.PositionTooLarge,
	account.InsufficientCash, account.InsufficientPosition, account.LeverageTooHigh,
}

func shareableRefusals(refusals []session.Refused) []session.Refused {
	shared := slices.Clone(refusals)
	for i, r := range shared {
		if !slices.Contains(codesOfRules, r.Code) {
			shared[i].Reason = ""
		}
	}
	return shared
}

// shareableProof says where verification failed but not why, since the reason may quote the ledger.
func shareableProof(v api.Verified) api.Verified {
	shared := api.Verified{OK: v.OK, Head: v.Head, Common: api.Common{Summary: v.Summary}}
	if v.Problem != nil {
		shared.Summary = fmt.Sprintf("Verification failed at entry %d.", v.Problem.Entry)
	}
	return shared
}
