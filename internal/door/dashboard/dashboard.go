// Package dashboard serves a read-only page about an account, or saves it as one file.
// The page and all that it needs are embedded, and every figure comes from an api.Caller.
package dashboard

import (
	"cmp"
	"embed"
	"encoding/json"
	"net/http"
	"time"

	"attest/internal/api"
	"attest/internal/service"
)

//go:embed index.html assets
var files embed.FS

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; " +
	"img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// A Resolver returns who answers a request, and the account to show if the
// request names none. The caller decides what the visitor may see.
type Resolver func(*http.Request) (caller api.Caller, defaultAccount string)

// Options change how the page presents itself.
type Options struct {
	// Synthetic labels everything on the page as made up.
	Synthetic bool
	// SignOut adds a link to the page "sign-out", which the caller serves.
	SignOut bool
	// Trials, if set, is the service whose trials the owner is shown.
	Trials *service.Service
}

type dashboard struct {
	resolve Resolver
	options Options
}

// Handler serves the page at "/", and what it loads under "/assets/" and "/api/".
// Its URLs are relative, so it also works under a prefix that ends in a slash.
// It checks neither the Host nor who is asking.
func Handler(resolve Resolver, options Options) http.Handler {
	d := &dashboard{resolve: openingNothing(resolve), options: options}
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.FileServerFS(files))
	mux.Handle("GET /assets/", http.FileServerFS(files))
	mux.Handle("GET /api/accounts", d.api(d.accounts))
	mux.Handle("GET /api/overview", d.api(visit.overviewOfPeriod))
	mux.Handle("GET /api/ranking", d.api(visit.ranking))
	mux.Handle("GET /api/trials", d.api(d.trials))
	mux.Handle("GET /api/report", d.api(visit.report))
	mux.Handle("GET /api/verify", d.api(visit.verify))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// A visit is one request to the page's API.
type visit struct {
	*http.Request
	caller  api.Caller
	account string
}

func (d *dashboard) api(answer func(visit) (json.RawMessage, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := visit{Request: r}
		v.caller, v.account = d.resolve(r)
		if named := r.URL.Query().Get("account"); named != "" {
			v.account = named
		}
		body, err := answer(v)
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			w.WriteHeader(http.StatusInternalServerError)
			body = api.EncodeFault(err)
		}
		_, _ = w.Write(body) // The visitor may have left.
	}
}

func (v visit) call(operation string, args api.Args) (json.RawMessage, error) {
	return v.caller.Call(v.Context(), api.Request{Account: v.account, Session: "dashboard"}.With(operation, args))
}

func (v visit) overview() (json.RawMessage, error) { return v.call("overview", nil) }

// accounts tells the page which account it shows, and which others it may switch to.
func (d *dashboard) accounts(v visit) (json.RawMessage, error) {
	// A visitor who may not list the accounts gets none, and the page does without.
	var listed api.Accounts
	var problem string
	if answer, err := v.call("list_accounts", nil); err != nil {
		problem = err.Error()
	} else if err := json.Unmarshal(answer, &listed); err != nil {
		return nil, err
	}
	return api.Encode(map[string]any{
		"account":    v.account,
		"accounts":   listed.Accounts,
		"unreadable": listed.Unreadable,
		"problem":    problem,
		"synthetic":  d.options.Synthetic,
		"sign_out":   d.options.SignOut,
	})
}

// verify needs neither prices nor balances that can be read, so it answers when nothing else does.
func (v visit) verify() (json.RawMessage, error) {
	answer, err := v.call("verify", api.Args{"incremental": true})
	if err != nil {
		return nil, err
	}
	verified, _, err := api.Decode[api.Verified](answer)
	if verified == nil || err != nil {
		return answer, err
	}
	// An older server gives no times, and reads the whole journal.
	asOf := cmp.Or(verified.AsOf, time.Now().UTC())
	return api.Encode(map[string]any{"as_of": asOf, "whole_at": cmp.Or(verified.WholeAt, asOf), "result": answer})
}
