// Package selfcheck is `attest check`: named scenarios that run through the real
// code in a sandbox, so that an owner can see the promises hold on their machine.
package selfcheck

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"attest/internal/diagnose/sandbox"
	"attest/internal/door/view"
)

type script = sandbox.Script

type check struct {
	name string
	play func(*script)
}

func checks() []check {
	return slices.Concat(
		arithmetic(), refusals(), retries(), killSwitch(), limits(), prices(), books(),
		resting(), managing(), replay(), journal(), claimCheck(), guarding(), perpetuals(), stocks(),
	)
}

// A Report lists what each check found.
type Report struct {
	Checks []Outcome `json:"checks"`
	Passed int       `json:"passed"`
	Total  int       `json:"total"`
}

// An Outcome is one check's result. Problem is empty if it passed.
type Outcome struct {
	Name    string `json:"name"`
	Passed  bool   `json:"passed"`
	Problem string `json:"problem,omitempty"`
}

// Run plays every check.
func Run(ctx context.Context) Report { return run(ctx, checks()) }

func run(ctx context.Context, checks []check) Report {
	report := Report{Total: len(checks)}
	for _, c := range checks {
		outcome := Outcome{Name: c.name}
		if err := sandbox.Play(ctx, c.play); err != nil {
			outcome.Problem = err.Error()
		} else {
			outcome.Passed = true
			report.Passed++
		}
		report.Checks = append(report.Checks, outcome)
	}
	return report
}

// Text is the report for people.
func (r Report) Text(style view.Style) string {
	var text strings.Builder
	for _, outcome := range r.Checks {
		if outcome.Passed {
			fmt.Fprintf(&text, "%s %s\n", style.Good("PASS"), outcome.Name)
		} else {
			fmt.Fprintf(&text, "%s %s: %s\n", style.Bad("FAIL"), outcome.Name, outcome.Problem)
		}
	}
	fmt.Fprintf(&text, "%d/%d passed\n", r.Passed, r.Total)
	return text.String()
}
