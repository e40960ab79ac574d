package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/dashboard"
	"attest/internal/door/remote"
	"attest/internal/ledger"
	"attest/internal/service"
)

// A bearer is the Caller for one token. Every route reaches the service through
// one, so this is the only place where authority is decided.
type bearer struct {
	service *service.Service
	token   ledger.Token
}

// forbids returns nil if the token may make the request.
func (b bearer) forbids(request api.Request) *account.Refusal {
	role := api.ParseRole(b.token.Role)
	if op, known := api.Lookup(request.Operation); known && role < op.Role {
		return account.Refuse(account.Forbidden,
			"That needs a token with the role %s, and this one has the role %s.", op.Role, role)
	}
	if role < api.Owner && request.Account != "" && request.Account != b.token.Account {
		return account.Refuse(account.Forbidden, "This token is for the account %s alone.", b.token.Account)
	}
	return nil
}

// Call implements api.Caller.
func (b bearer) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	if refusal := b.forbids(request); refusal != nil {
		return api.Encode(api.Reject(refusal))
	}
	request.Account, request.Session = cmp.Or(request.Account, b.token.Account), b.token.ID+":"+request.Session
	return b.service.Call(ctx, request)
}

// who reads the account, session, retry id and market that a client names.
func who(r *http.Request) api.Request {
	header := func(name string) string {
		if value, err := url.QueryUnescape(r.Header.Get(name)); err == nil {
			return value
		}
		return r.Header.Get(name)
	}
	return api.Request{
		Account: cmp.Or(header(remote.AccountHeader), r.URL.Query().Get("account")),
		Session: cmp.Or(header(remote.SessionHeader), header("Mcp-Session-Id")),
		RetryID: header(remote.RetryIDHeader),
		Market:  account.Market(header(remote.MarketHeader)),
	}
}

var errUnauthorized = errors.New("unauthorized")

// authenticate asks the ledger each time, so that revoking a token works at once.
func (s *Server) authenticate(ctx context.Context, secret string) (bearer, error) {
	if !strings.HasPrefix(secret, api.TokenMark) {
		return bearer{}, errUnauthorized
	}
	books, err := s.service.Ledger(ctx)
	if err != nil {
		return bearer{}, err
	}
	token, err := books.Authenticate(ctx, secret)
	if err != nil || token == nil {
		return bearer{}, cmp.Or(err, errUnauthorized)
	}
	return bearer{s.service, *token}, nil
}

func (s *Server) authenticated(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		secret := s.secretOf(r)
		switch b, err := s.authenticate(r.Context(), secret); {
		case errors.Is(err, errUnauthorized):
			// Closing spares the server a stranger's body, however large or slow.
			w.Header().Set("Connection", "close")
			w.Header().Set("WWW-Authenticate", `Bearer realm="attest"`)
			if r.URL.Path == "/" {
				askToSignIn(w, r, secret != "")
				return
			}
			refuse(w, r, http.StatusUnauthorized, account.Refuse(account.Unauthorized,
				"This needs a bearer token that is in force. The server's owner can make one."))
		case err != nil:
			// The cause is for the log: the caller may be anyone.
			visitOf(r.Context()).fault = err
			if wantsPage(r) {
				showProblem(w, r, http.StatusServiceUnavailable, ledgerDown)
				return
			}
			fault := errors.New("the server cannot reach its ledger; try again shortly")
			writeJSON(w, http.StatusServiceUnavailable, api.EncodeFault(fault))
		default:
			visitOf(r.Context()).bearer = b
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) secretOf(r *http.Request) string {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	return s.secretInCookie(r)
}

// sameSite refuses requests that another site's page makes.
func (s *Server) sameSite(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		origin, err := url.Parse(r.Header.Get("Origin"))
		switch {
		case err != nil || origin.String() != "" && !strings.EqualFold(origin.Host, r.Host):
			refuse(w, r, http.StatusForbidden, account.Refuse(account.Forbidden,
				"Requests from another origin are refused."))
		case s.options.LoopbackOnly && !dashboard.IsLoopback(r.Host):
			refuse(w, r, http.StatusForbidden, account.Refuse(account.Forbidden,
				"This server answers only to localhost. If a proxy stands before it, start it with --behind-proxy."))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
