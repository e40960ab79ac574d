// Package install puts attest into an agent's host as that host's own kind of plugin, takes it
// out again, and finds what else a host has configured.
package install

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"attest/internal/door/hostconfig"
	"attest/internal/door/view"
)

// A Report says what was done to a host.
type Report struct {
	Host string `json:"host"`
	// Home and Account are set if the plugin is tied to one.
	Home    string `json:"home,omitempty"`
	Account string `json:"account,omitempty"`
	// Changes is empty if the host was as wanted already.
	Changes []string `json:"changes"`
	// Next lists the steps that only the user can take.
	Next     []string `json:"next"`
	Warnings []string `json:"warnings"`

	headline string
}

// A plugin is what attest adds to one host.
type plugin struct {
	bundles []bundle
	// register tells the host of the files, and unregister undoes that. Either may be repeated.
	// A host that finds its plugins by itself has neither.
	register, unregister func(*job) error
	// program is the host's own command, if register needs it.
	program string
	next    []string
}

// A job is one installation or removal.
type job struct {
	context.Context
	*Report
}

func (j *job) did(format string, args ...any) {
	j.Changes = append(j.Changes, fmt.Sprintf(format, args...))
}

func begin(ctx context.Context, host hostconfig.Host, setup hostconfig.Setup) (*job, plugin, error) {
	j := &job{ctx, &Report{Host: host.Name, Changes: []string{}, Next: []string{}, Warnings: []string{}}}
	folder, err := folderOf(host.Name)
	if err != nil {
		return j, plugin{}, err
	}
	describe := plugins[host.Name]
	setup.Flags = keepChoices(setup.Flags, describe(host, setup, folder).installedFlags())
	j.Home, j.Account = flagValue(setup.Flags, "--home"), flagValue(setup.Flags, "--account")
	return j, describe(host, setup, folder), nil
}

// Install adds attest to a host, or brings it up to date. With an error, the report has what was done before it.
func Install(ctx context.Context, host hostconfig.Host, setup hostconfig.Setup) (*Report, error) {
	j, p, err := begin(ctx, host, setup)
	if err == nil {
		err = j.prepare(host, setup, p)
	}
	for _, b := range p.bundles {
		if err == nil {
			err = b.write(j)
		}
	}
	if err == nil && p.register != nil {
		err = p.register(j)
	}
	if err != nil {
		j.headline = "The installation into " + host.Title + " did not finish. It is safe to run it again."
		return j.Report, err
	}
	j.headline, j.Next = "Installed attest into "+host.Title+".", p.next
	if obstacle := Survey(host.Name).Obstacle; obstacle != "" {
		j.Warnings = append(j.Warnings, "Nothing is guarded or checked in "+host.Title+" yet: "+obstacle+".")
	}
	if len(j.Changes) == 0 {
		j.headline = "attest is in " + host.Title + " already. Nothing was changed."
	}
	return j.Report, nil
}

// prepare finds what would stop an installation before anything is written.
func (j *job) prepare(host hostconfig.Host, setup hostconfig.Setup, p plugin) error {
	if strings.Contains(setup.Binary, "go-build") {
		return errors.New("this binary is a temporary one of `go run`, and without it the guard blocks the host's " +
			"tools. Run `go install ./cmd/attest`, and set up with that")
	}
	warnings, err := host.Check(setup)
	if err != nil {
		return err
	}
	j.Warnings = append(j.Warnings, warnings...)
	if runtime.GOOS == "windows" && host.HasShellHooks() {
		j.Warnings = append(j.Warnings, "The hooks are written for a POSIX shell. Under another, nothing is guarded.")
	}
	for _, file := range Survey(host.Name).ByHand {
		j.Warnings = append(j.Warnings, file+" also runs attest. "+
			"Remove those entries, or the model gets each tool twice and each note is shown twice.")
	}
	for _, b := range p.bundles {
		if err := b.checkOurs(); err != nil {
			return err
		}
	}
	return findProgram(p.program)
}

// Uninstall removes what Install added. The ledger and attest's settings stay.
func Uninstall(ctx context.Context, host hostconfig.Host) (*Report, error) {
	j, p, err := begin(ctx, host, hostconfig.Setup{})
	j.Home, j.Account = "", ""
	if err == nil && p.unregister != nil {
		err = p.unregister(j)
	}
	for _, b := range p.bundles {
		if err == nil {
			err = b.remove(j)
		}
	}
	switch {
	case err != nil:
		j.headline = "The removal from " + host.Title + " did not finish. It is safe to run it again."
	case len(j.Changes) == 0:
		j.headline = "attest is not installed in " + host.Title + ". Nothing was changed."
	default:
		j.headline = "Removed attest from " + host.Title + ". The ledger and attest's settings stay."
		j.Next = []string{"Restart " + host.Title + ". Brokers' servers and programs then run for real again."}
	}
	return j.Report, err
}

// Text describes the report for people.
func (r *Report) Text(style view.Style) string {
	var text strings.Builder
	text.WriteString(r.headline + "\n")
	for _, change := range r.Changes {
		fmt.Fprintf(&text, "  %s\n", view.Printable(change))
	}
	if r.Home != "" {
		fmt.Fprintf(&text, "It uses the ledger and the settings in %s.\n", view.Printable(r.Home))
	}
	if r.Account != "" {
		fmt.Fprintf(&text, "It trades the account %s.\n", view.Printable(r.Account))
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&text, "%s %s\n", style.Notice("warning:"), view.Printable(warning))
	}
	if len(r.Next) > 0 {
		text.WriteString("\nNext:\n")
	}
	for i, step := range r.Next {
		fmt.Fprintf(&text, "  %d. %s\n", i+1, step)
	}
	return text.String()
}
