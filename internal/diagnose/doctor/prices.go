package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/settings"
)

// examinePrices probes the sources of each market that a live account uses or a new one would. It leaves
// out spot's only if nothing but stocks is in use, and probes Alpaca also if it has a key.
func examinePrices(
	ctx context.Context, feed *market.Feed, config *settings.Settings, accounts []ledger.Snapshot,
) []Finding {
	inUse := func(m account.Market) bool {
		return config.NewMarket == m || slices.ContainsFunc(accounts, func(a ledger.Snapshot) bool {
			return a.State.Market == m && a.State.Replay == nil
		})
	}
	var spot, perps, stocks []market.Probe
	var group sync.WaitGroup
	if inUse(account.Spot) || inUse(account.Perps) {
		group.Go(func() { spot = feed.Probe(ctx) })
	}
	if inUse(account.Perps) {
		group.Go(func() { perps = feed.Of(account.Perps).Probe(ctx) })
	}
	if inUse(account.Stocks) || config.Alpaca.KeyID != "" {
		group.Go(func() { stocks = feed.Of(account.Stocks).Probe(ctx) })
	}
	group.Wait()
	return slices.Concat(
		examineSources(spot, config, "BTC", "sources"), examineSources(perps, config, "BTC-PERP", "perp_sources"),
		examineStocks(stocks, config, inUse(account.Stocks)),
		[]Finding{examineClock(slices.Concat(spot, perps, stocks), config.Terms.MaxQuoteAge())})
}

func examineStocks(probes []market.Probe, config *settings.Settings, isNeeded bool) (findings []Finding) {
	failure := Warning
	if isNeeded {
		failure = Problem
	}
	for _, p := range probes {
		detail := fmt.Sprintf("%s takes the key, and has SPY's last close at %s (%d ms)",
			p.Origin.Host, p.Quote.Bid.Price(), p.Latency.Milliseconds())
		finding := Finding{p.Origin.Source, OK, detail, ""}
		switch {
		case p.Err != nil && config.DemoFeed == market.DemoDown:
			finding.Remedy = "Set demo_feed to off."
		case market.IsLasting(p.Err):
			finding.Remedy = "Mend that in " + config.Origin() + ". A replay needs no key."
		case p.Err != nil:
			finding.Remedy = "Check the network, HTTPS_PROXY and alpaca_url."
		case p.Origin.Unofficial:
			finding.Level = Warning
			finding.Remedy = "That is not Alpaca's own host, and fills will say so. Remove alpaca_url to use its own."
		}
		if p.Err != nil {
			finding.Level, finding.Detail = failure, p.Err.Error()
		}
		findings = append(findings, finding)
	}
	return findings
}

// examineSources words the probes of one market, whose sources a setting lists.
func examineSources(probes []market.Probe, config *settings.Settings, asked, setting string) (findings []Finding) {
	failure := Problem
	if slices.ContainsFunc(probes, func(p market.Probe) bool { return p.Err == nil }) {
		failure = Warning
	}
	for _, p := range probes {
		name := p.Origin.Source
		detail := fmt.Sprintf("%s bids %s for %s (%d ms)",
			p.Origin.Host, p.Quote.Bid.Price(), asked, p.Latency.Milliseconds())
		finding := Finding{name, OK, detail, ""}
		switch {
		case p.Err != nil && config.DemoFeed != market.DemoOff:
			finding = Finding{name, failure, p.Err.Error(), "Set demo_feed to off."}
		case p.Err != nil:
			remedy := fmt.Sprintf("Check the network, HTTPS_PROXY and %s_url, or take %[1]s out of %s.", name, setting)
			finding = Finding{name, failure, p.Err.Error(), remedy}
		case p.Origin.Unofficial:
			finding.Level = Warning
			finding.Remedy = fmt.Sprintf(
				"That is not the exchange's own host, and fills will say so. Remove %s_url to use its own.", name)
		}
		findings = append(findings, finding)
	}
	return findings
}

// tolerableOffset allows for latency, and for a source that gives whole seconds.
const tolerableOffset = 2 * time.Second

func examineClock(probes []market.Probe, maxQuoteAge time.Duration) Finding {
	i := slices.IndexFunc(probes, func(p market.Probe) bool { return p.HasClock })
	if i < 0 {
		return Finding{"clock", Warning, "no source told its time", "Run this again once a source answers."}
	}
	offset := probes[i].ClockOffset.Abs()
	detail := fmt.Sprintf("%s away from %s", offset.Round(time.Millisecond), probes[i].Origin.Source)
	finding := Finding{"clock", OK, detail, ""}
	if offset > tolerableOffset {
		finding.Level = Warning
		finding.Remedy = "Turn on this machine's time synchronisation: a quote's age is judged by its clock."
		if offset > maxQuoteAge {
			finding.Level = Problem
		}
	}
	return finding
}
