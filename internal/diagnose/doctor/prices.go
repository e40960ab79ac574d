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

// examinePrices probes the sources of spot, and those of perpetuals if a live account uses them or a new one would.
func examinePrices(
	ctx context.Context, feed *market.Feed, config *settings.Settings, accounts []ledger.Snapshot,
) []Finding {
	tradesPerps := func(a ledger.Snapshot) bool { return a.State.Market == account.Perps && a.State.Replay == nil }
	var spot, perps []market.Probe
	var group sync.WaitGroup
	group.Go(func() { spot = feed.Probe(ctx) })
	if config.NewMarket == account.Perps || slices.ContainsFunc(accounts, tradesPerps) {
		perps = feed.Of(account.Perps).Probe(ctx)
	}
	group.Wait()
	return slices.Concat(
		examineSources(spot, config, "BTC", "sources"), examineSources(perps, config, "BTC-PERP", "perp_sources"),
		[]Finding{examineClock(slices.Concat(spot, perps), config.Terms.MaxQuoteAge())})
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
