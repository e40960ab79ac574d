// Package doctor examines an installation and says what to do about each thing
// that is wrong with it.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"attest/internal/desk"
	"attest/internal/door/view"
	"attest/internal/guard"
	"attest/internal/market"
	"attest/internal/service"
	"attest/internal/settings"
)

// A Level says how much a finding matters.
type Level string

// With a warning attest still works. With a problem it does not.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Problem Level = "problem"
)

// A Finding is the state of one part.
type Finding struct {
	Subject string `json:"subject"`
	Level   Level  `json:"level"`
	Detail  string `json:"detail"`
	Remedy  string `json:"remedy,omitempty"`
}

// A Report is healthy if no finding is a problem.
type Report struct {
	Healthy  bool      `json:"healthy"`
	Findings []Finding `json:"findings"`
}

// Examine looks at everything that an account depends on. It creates no ledger
// file, though a database gets attest's tables if it lacks them.
func Examine(ctx context.Context, local *service.Service, accountName string) Report {
	config := local.Settings(accountName)
	findings := append([]Finding{examineHome(string(local.Home()))}, examineSettings(local.Home().Config(), config)...)
	switch {
	case config.Broken != nil: // Which ledger is meant cannot be known.
	case config.ServerURL != "":
		findings = append(findings, examineServer(ctx, local, config.Hosting, accountName)...)
	default:
		findings = append(findings, examineLedger(ctx, local, config, cmp.Or(accountName, desk.DefaultAccount))...)
		probes := local.Feed(config).Probe(ctx)
		findings = append(findings, examineSources(probes, config)...)
		findings = append(findings, examineClock(probes, config.Terms.MaxQuoteAge()))
	}
	findings = append(findings, examineBrokers(local.Home(), config)...)
	return Report{Healthy: !hasProblem(findings), Findings: findings}
}

func hasProblem(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Level == Problem })
}

// Text is the report for people.
func (r Report) Text(style view.Style) string {
	paint := map[Level]func(string) string{OK: style.Good, Warning: style.Notice, Problem: style.Bad}
	var text strings.Builder
	for _, f := range r.Findings {
		level := paint[f.Level](fmt.Sprintf("%-8s", f.Level))
		fmt.Fprintf(&text, "%s %-9s %s\n", level, f.Subject, view.Printable(f.Detail))
		if f.Remedy != "" {
			fmt.Fprintf(&text, "%18s %s\n", "", view.Printable(f.Remedy))
		}
	}
	return text.String()
}

func examineHome(folder string) Finding {
	switch info, err := os.Stat(folder); {
	case errors.Is(err, fs.ErrNotExist):
		return Finding{"home", OK, folder + " (it will be made on first use)", ""}
	case err != nil:
		return Finding{"home", Problem, err.Error(), "Choose another folder with --home or ATTEST_HOME."}
	case !info.IsDir():
		return Finding{"home", Problem, folder + " is not a folder", "Choose a folder with --home or ATTEST_HOME."}
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0:
		return Finding{"home", Warning, folder + " is open to other users", "Make it private with chmod 700."}
	}
	return Finding{"home", OK, folder, ""}
}

func examineSettings(path string, config *settings.Settings) (findings []Finding) {
	if config.FromHermes {
		path = config.Origin()
	}
	if config.Broken != nil {
		detail := fmt.Sprintf("%s: %v", path, config.Broken)
		return []Finding{{"settings", Problem, detail, "Mend that. Until then there are no orders or prices."}}
	}
	for _, warning := range slices.Concat(config.Warnings, guard.Warnings(config.Guard)) {
		findings = append(findings, Finding{"settings", Warning, warning, "Edit " + path + "."})
	}
	if findings != nil {
		return findings
	}
	if _, err := os.Stat(path); err != nil {
		return []Finding{{"settings", OK, "the defaults; to change them, create " + path, ""}}
	}
	return []Finding{{"settings", OK, path, ""}}
}

func examineSources(probes []market.Probe, config *settings.Settings) (findings []Finding) {
	failure := Problem
	if slices.ContainsFunc(probes, func(p market.Probe) bool { return p.Err == nil }) {
		failure = Warning
	}
	for _, p := range probes {
		name := p.Origin.Source
		detail := fmt.Sprintf("%s bids %s for BTC (%d ms)",
			p.Origin.Host, p.Quote.Bid.Price(), p.Latency.Milliseconds())
		finding := Finding{name, OK, detail, ""}
		switch {
		case p.Err != nil && config.DemoFeed != market.DemoOff:
			finding = Finding{name, failure, p.Err.Error(), "Set demo_feed to off."}
		case p.Err != nil:
			remedy := fmt.Sprintf("Check the network, HTTPS_PROXY and %s_url, or take %[1]s out of sources.", name)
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
