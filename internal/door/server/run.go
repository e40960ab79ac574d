package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"attest/internal/patrol"

	"golang.org/x/sync/errgroup"
)

const (
	headerWait     = 5 * time.Second
	requestWait    = 10 * time.Second
	answerWait     = 10 * time.Minute
	idleWait       = 2 * time.Minute
	shutdownWait   = 20 * time.Second
	maxHeaderBytes = 16 << 10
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
		patrol.New(s.service, s.options.Log).Run(ctx)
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
