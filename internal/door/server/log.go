package server

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"attest/internal/api"
	"attest/internal/market"
)

// A visit is what is learnt about one request while it is served.
type visit struct {
	http.ResponseWriter
	status int
	bearer bearer
	fault  error
}

type visitKey struct{}

func visitOf(ctx context.Context) *visit { return ctx.Value(visitKey{}).(*visit) }

func (v *visit) WriteHeader(status int) {
	v.status = status
	v.ResponseWriter.WriteHeader(status)
}

// Unwrap lets http.ResponseController reach the connection.
func (v *visit) Unwrap() http.ResponseWriter { return v.ResponseWriter }

// logged writes a line for each request. It logs the token's id, but never its secret, the query
// or the body. The path is logged only with a valid token, since a stranger's could hold anything.
func (s *Server) logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v, start := &visit{ResponseWriter: w, status: http.StatusOK}, time.Now()
		next.ServeHTTP(v, r.WithContext(context.WithValue(r.Context(), visitKey{}, v)))

		level, fields := slog.LevelInfo, []slog.Attr{
			slog.String("method", market.Excerpt(r.Method)), slog.Int("status", v.status),
			slog.Int64("ms", time.Since(start).Milliseconds()), slog.String("from", r.RemoteAddr),
		}
		if token := v.bearer.token; token.ID != "" {
			path, _, _ := strings.Cut(r.URL.Path, api.TokenMark)
			fields = append(fields, slog.String("path", market.Excerpt(path)),
				slog.String("token_id", token.ID), slog.String("account", token.Account))
		}
		if v.fault != nil {
			level, fields = slog.LevelError, append(fields, slog.String("fault", v.fault.Error()))
		} else if r.URL.Path == "/healthz" {
			level = slog.LevelDebug
		}
		s.options.Log.LogAttrs(r.Context(), level, "request", fields...)
	})
}
