package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"attest/internal/alerts"
	"attest/internal/api"
	"attest/internal/door/view"
	"attest/internal/service"
)

func (a *app) watchCommand() *cobra.Command {
	var once, daily bool
	command := &cobra.Command{
		Use:   "watch",
		Short: "Print each fill, cancel, trip and wrong claim as it happens",
		Args:  arguments(0, 0),
		Long: "Settle every account, or the one that is named, and print a line for each fill, cancel, trip and\n" +
			"wrong claim since the last time. The first time starts from now. With notify_url, post them too.",
		Example: "  attest watch\n  attest watch --once --daily",
		RunE:    func(c *cobra.Command, _ []string) error { return a.watch(c.Context(), once, daily) },
	}
	command.Flags().BoolVar(&once, "once", false, "print what is new and end, with no output if there is nothing")
	command.Flags().BoolVar(&daily, "daily", false,
		"add a summary of the UTC day: at once with --once, otherwise when the day ends")
	return command
}

func (a *app) watch(ctx context.Context, once, daily bool) error {
	local, err := a.ownLedger()
	if err != nil {
		return err
	}
	who := a.who()
	if refusal, err := local.CheckWatch(ctx, who); err != nil {
		return err
	} else if refusal != nil {
		return a.refuseWatch(api.Reject(refusal))
	}
	warn := func(text string) { fmt.Fprintf(a.stderr, "attest: %s\n", view.Printable(text)) }
	watcher := &alerts.Watcher{
		Service: local, Account: who.Account, Session: who.Session, Daily: daily, Print: a.printAlerts,
		Warn: func(err error) { warn(err.Error()) },
	}
	// A closed pipe must be an error and not a sudden death, so that the unprinted alerts are given back.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := untilStopped(ctx)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal does not wait for a post.
	if once {
		return unlessStopped(watcher.Once(ctx))
	}
	if err := watcher.Start(ctx); err != nil {
		return unlessStopped(err)
	}
	for _, warning := range local.Settings(who.Account).Warnings {
		warn(warning)
	}
	if isTerminal(a.stderr) {
		fmt.Fprintln(a.stderr, "Watching. Press Ctrl-C to stop.")
	}
	return watcher.Run(ctx, alerts.Pace{Look: time.Second, Settle: 5 * time.Second, Now: time.Now})
}

// refuseWatch keeps to one object a line, since that is how the output of watch is read.
func (a *app) refuseWatch(rejection *api.Rejection) error {
	if a.jsonFlag {
		return cmp.Or(json.NewEncoder(a.stdout).Encode(rejection), errRefused)
	}
	return a.refuse(rejection)
}

// unlessStopped takes a signal for no fault: the next watch has whatever this one left.
func unlessStopped(err error) error {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func (a *app) printAlerts(batch []alerts.Alert) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, alert := range batch {
		if !a.jsonFlag {
			lines.WriteString(alert.Text + "\n")
		} else if err := encoder.Encode(alert); err != nil {
			return err
		}
	}
	_, err := lines.WriteTo(a.stdout)
	return err
}

// startPosting posts a server's alerts until stop is called.
func startPosting(ctx context.Context, local *service.Service, log *slog.Logger) (stop func()) {
	watcher := &alerts.Watcher{Service: local, Warn: func(err error) { log.Error("alerts", "fault", err) }}
	_ = watcher.Start(ctx) // Run meets the same fault, and logs it.
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		_ = watcher.Run(ctx, alerts.Pace{Look: time.Second, Now: time.Now}) // Only printing can end it.
	})
	return func() {
		cancel()
		running.Wait()
	}
}
