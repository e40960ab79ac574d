package cli

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"attest/internal/door/dashboard"
	"attest/internal/door/server"
)

type serveFlags struct {
	listen, certificate, key string
	behindProxy              bool
	rate                     int
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Keep the ledger behind a server, out of the agent's reach",
		Args:  arguments(0, 0),
		Long: "Serve MCP at /mcp, each operation as POST /v1/NAME, and the dashboard, to holders of a token.\n" +
			"The log goes to standard error, as JSON lines.",
		Example: "  attest tokens create --role agent\n  attest serve --listen 127.0.0.1:8750",
		RunE:    func(c *cobra.Command, _ []string) error { return a.serve(c, f) },
	}
	flags := command.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8750", "`address` to listen on")
	flags.StringVar(&f.certificate, "tls-cert", "", "PEM `file` of the TLS certificate chain")
	flags.StringVar(&f.key, "tls-key", "", "PEM `file` of its private key")
	flags.BoolVar(&f.behindProxy, "behind-proxy", false,
		"a proxy in front provides TLS, so allow plain HTTP off loopback and any Host")
	flags.IntVar(&f.rate, "rate", 100, "`requests` a second that one token may make")
	return command
}

func (a *app) serve(c *cobra.Command, f serveFlags) error {
	hasTLS := f.certificate != ""
	switch _, _, err := net.SplitHostPort(f.listen); {
	case err != nil:
		return usagef("--listen takes a host and a port, such as 127.0.0.1:8750, not %.60q", f.listen)
	case hasTLS != (f.key != ""):
		return usagef("--tls-cert and --tls-key go together")
	case !hasTLS && !f.behindProxy && !dashboard.IsLoopback(f.listen):
		return usagef("off loopback, tokens would cross the network in the clear; " +
			"give --tls-cert and --tls-key, or --behind-proxy if a proxy provides TLS")
	case f.rate < 1 || f.rate > 1_000_000:
		return usagef("--rate must be from 1 to 1,000,000")
	}
	local, err := a.service()
	if err != nil {
		return err
	}
	config := local.Settings("")
	if config.Broken != nil {
		return fmt.Errorf("%s cannot be read (%w). Mend it, then start the server",
			local.Home().Config(), config.Broken)
	}
	if _, err := local.Ledger(c.Context()); err != nil {
		return err
	}
	listener, address, err := f.open()
	if err != nil {
		return err
	}

	ctx, stop := untilStopped(c.Context())
	defer stop()
	log := slog.New(slog.NewJSONHandler(a.stderr, nil))
	for _, warning := range config.Warnings {
		log.Warn(warning)
	}
	defer startPosting(ctx, local, log)()
	log.Info("listening", "url", address)
	secure := hasTLS || f.behindProxy
	options := server.Options{Rate: f.rate, LoopbackOnly: !secure, Secure: secure, Log: log}
	return server.New(local, options).Run(ctx, listener)
}

func (f serveFlags) open() (listener net.Listener, address string, err error) {
	var certificate tls.Certificate
	if f.certificate != "" {
		if certificate, err = tls.LoadX509KeyPair(f.certificate, f.key); err != nil {
			return nil, "", usagef("cannot load --tls-cert and --tls-key: %v", err)
		}
	}
	if listener, err = net.Listen("tcp", f.listen); err != nil {
		return nil, "", fmt.Errorf("%w. Choose another address with --listen", err)
	}
	if f.certificate == "" {
		return listener, "http://" + listener.Addr().String(), nil
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	return tls.NewListener(listener, config), "https://" + listener.Addr().String(), nil
}
