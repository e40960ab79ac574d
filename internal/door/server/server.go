// Package server puts a ledger out of the agent's reach: behind HTTP, where a
// bearer token decides what a caller may do and to which account.
package server

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"strconv"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/service"
)

// Options are the operator's choices.
type Options struct {
	// Rate is how many requests a second one token may make over time.
	Rate int
	// LoopbackOnly refuses a Host header that is not loopback, to stop DNS rebinding.
	LoopbackOnly bool
	// Secure is set when clients come by HTTPS, to this server or a proxy before it.
	Secure bool
	Log    *slog.Logger
}

// A Server is the HTTP door to a service.
type Server struct {
	service *service.Service
	options Options
	limits  limits
}

// New returns a server that is not listening yet.
func New(local *service.Service, options Options) *Server {
	return &Server{service: local, options: options, limits: limits{rate: options.Rate}}
}

// Handler returns every route.
func (s *Server) Handler() http.Handler {
	guarded := http.NewServeMux()
	guarded.HandleFunc("POST /v1/{operation}", s.operation)
	guarded.HandleFunc("GET /openapi.json", serveOpenAPI)
	guarded.Handle("/mcp", s.mcp())
	guarded.HandleFunc("/v1/{operation}", wrongMethod)
	guarded.Handle("/", s.guardedDashboard())

	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", s.health)
	routes.HandleFunc("GET /sign-in", showSignIn)
	routes.HandleFunc("POST /sign-in", s.signIn)
	routes.HandleFunc("GET /sign-out", showSignOut)
	routes.HandleFunc("POST /sign-out", s.signOut)
	routes.Handle("/", ExplainUnknownPages(s.authenticated(s.limited(guarded))))
	return s.logged(s.sameSite(routes))
}

// health says whether the ledger answers, and nothing about it.
func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	books, err := s.service.Ledger(r.Context())
	if err == nil {
		_, err = books.Authenticate(r.Context(), "")
	}
	if err != nil {
		visitOf(r.Context()).fault = err
		writeJSON(w, http.StatusServiceUnavailable, json.RawMessage(`{"status":"unavailable"}`))
		return
	}
	writeJSON(w, http.StatusOK, json.RawMessage(`{"status":"ok"}`))
}

func writeJSON(w http.ResponseWriter, status int, body json.RawMessage) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // A client that has gone needs no answer.
}

// refuse answers a person with a page, and a program with JSON.
func refuse(w http.ResponseWriter, r *http.Request, status int, refusal *account.Refusal) {
	if wantsPage(r) {
		showProblem(w, r, status, problem{Title: http.StatusText(status), Text: refusal.Reason})
		return
	}
	body, _ := api.Encode(api.Reject(refusal)) // Plain data always encodes.
	writeJSON(w, status, body)
}

func fail(ctx context.Context, w http.ResponseWriter, status int, err error) {
	visitOf(ctx).fault = err
	writeJSON(w, status, api.EncodeFault(err))
}
