package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"attest/internal/api"

	"golang.org/x/sync/errgroup"
)

const (
	headerWait     = 5 * time.Second
	requestWait    = 10 * time.Second
	answerWait     = 10 * time.Minute
	idleWait       = 2 * time.Minute
	shutdownWait   = 20 * time.Second
	maxHeaderBytes = 16 << 10

	settleEvery    = 5 * time.Second
	settlingAtOnce = 4
)

// Run serves on a listener and settles resting orders until the context ends. It
// then lets the requests in progress finish.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler:           s.Handler(),
		ErrorLog:          slog.NewLogLogger(s.options.Log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerWait,
		ReadTimeout:       requestWait,
		WriteTimeout:      answerWait,
		IdleTimeout:       idleWait,
	}
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	tasks.Go(func() error {
		for ticks := time.Tick(settleEvery); ctx.Err() == nil; {
			s.settleAll(ctx)
			select {
			case <-ticks:
			case <-ctx.Done():
			}
		}
		return nil
	})
	tasks.Go(func() error {
		<-ctx.Done()
		s.options.Log.Info("stopping")
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownWait)
		defer cancel()
		if web.Shutdown(grace) != nil {
			return web.Close()
		}
		return nil
	})
	return tasks.Wait()
}

// settleAll settles each account that has an open order. Reading its orders is enough to do that.
func (s *Server) settleAll(ctx context.Context) {
	report := func(err error, fields ...any) {
		if err != nil && ctx.Err() == nil {
			s.options.Log.Error("settling", append(fields, "fault", err)...)
		}
	}
	books, err := s.service.Ledger(ctx)
	report(err)
	if err != nil {
		return
	}
	waiting, err := books.NeedingSettling(ctx)
	report(err)
	var calls errgroup.Group
	calls.SetLimit(settlingAtOnce)
	for _, name := range waiting {
		calls.Go(func() error {
			_, err := s.service.Call(ctx, api.Request{Account: name}.With("get_orders", api.Args{"limit": 1}))
			report(err, "account", name)
			return nil
		})
	}
	_ = calls.Wait() // Each has reported its own fault.
}
