package server

import (
	"net/http"

	"attest/internal/api"
	"attest/internal/door/dashboard"
)

// guardedDashboard shows a visitor what their token may see.
func guardedDashboard() http.Handler {
	page := dashboard.Handler(func(r *http.Request) (api.Caller, string) {
		b := visitOf(r.Context()).bearer
		return b, b.token.Account
	}, dashboard.Options{SignOut: true})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The bearer would refuse it anyway; this gives the refusal its HTTP status.
		request := api.Request{Account: r.URL.Query().Get("account")}
		if refusal := visitOf(r.Context()).bearer.forbids(request); refusal != nil {
			refuse(w, http.StatusForbidden, refusal)
			return
		}
		page.ServeHTTP(w, r)
	})
}
