package server

import (
	"net/http"

	"attest/internal/api"
	"attest/internal/door/dashboard"
)

// guardedDashboard shows a visitor what their token may see.
func (s *Server) guardedDashboard() http.Handler {
	page := dashboard.Handler(func(r *http.Request) (api.Caller, string) {
		b := visitOf(r.Context()).bearer
		return b, b.token.Account
	}, dashboard.Options{SignOut: true, Trials: s.service})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The bearer would refuse it anyway; this gives the refusal its HTTP status.
		request := api.Request{Account: r.URL.Query().Get("account")}
		b := visitOf(r.Context()).bearer
		switch refusal := b.forbids(request); {
		case refusal == nil:
			page.ServeHTTP(w, r)
		case wantsPage(r):
			showSignInForm(w, r, http.StatusForbidden, signInForm{OwnAccount: b.token.Account})
		default:
			refuse(w, r, http.StatusForbidden, refusal)
		}
	})
}
