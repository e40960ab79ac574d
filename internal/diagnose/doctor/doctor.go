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

	"attest/internal/desk"
	"attest/internal/door/view"
	"attest/internal/guard"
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
		ofLedger, accounts := examineLedger(ctx, local, config, cmp.Or(accountName, desk.DefaultAccount))
		findings = slices.Concat(findings, ofLedger, examinePrices(ctx, local.Feed(config), config, accounts))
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
