package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/door/dashboard"
	"attest/internal/door/server"
)

func (a *app) dashboardCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "dashboard",
		Short:   "Watch the account on a read-only page in your browser",
		Args:    arguments(0, 0),
		Example: "  attest dashboard\n  attest dashboard --account momentum --listen 127.0.0.1:9000",
	}
	address := dashboardAddressFlag(command.Flags())
	command.RunE = func(c *cobra.Command, _ []string) error {
		return withDashboardListener(c.Context(), *address, func(ctx context.Context, listener net.Listener) error {
			caller, err := a.caller()
			if err != nil {
				return err
			}
			name := a.who().Account
			// A mistyped account is better refused here than on the page. Asking about the default one would open it.
			// A fault is left to the page, which can say what is wrong with damaged books.
			if name != "" && name != desk.DefaultAccount {
				if _, _, rejection, _ := call[api.Overview](ctx, a, "overview", nil); rejection != nil {
					return a.refuse(rejection)
				}
			}
			local, _ := a.ownLedger() // Through a server there are no trials to show.
			return a.serveDashboard(ctx, listener, caller, name, dashboard.Options{Trials: local})
		})
	}
	return command
}

func dashboardAddressFlag(flags *pflag.FlagSet) *string {
	return flags.String("listen", "127.0.0.1:7878", "loopback `address` of the dashboard; port 0 picks a free one")
}

// withDashboardListener calls use with a context that ends on Ctrl-C.
func withDashboardListener(ctx context.Context, address string, use func(context.Context, net.Listener) error) error {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return usagef("--listen takes a host and a port, such as 127.0.0.1:7878, not %.60q", address)
	} else if host == "" {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	if !dashboard.IsLoopback(address) {
		return usagef("the dashboard has no sign-in, so it listens on loopback only, not on %.60q; "+
			"to see it from elsewhere, use attest serve", host)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w. Choose another port with --listen", err)
	}
	defer listener.Close()
	ctx, stop := untilStopped(ctx)
	defer stop()
	return use(ctx, listener)
}

// serveDashboard returns once ctx has ended and no request is in progress.
func (a *app) serveDashboard(
	ctx context.Context, listener net.Listener, caller api.Caller, account string, options dashboard.Options,
) error {
	resolve := func(*http.Request) (api.Caller, string) { return caller, account }
	web := &http.Server{
		Handler:           dashboard.LoopbackOnly(server.ExplainUnknownPages(dashboard.Handler(resolve, options))),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	fmt.Fprintf(a.stdout, "The dashboard is at http://%s/ (read-only; Ctrl-C stops it)\n", listener.Addr())
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Requests have ended with ctx, so only a browser's unused connection can outlast this second.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := web.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return web.Close()
}
