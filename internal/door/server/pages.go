package server

import (
	"cmp"
	"embed"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// maxQueryBytes bounds the query that is carried through a sign-in. A longer one is dropped.
const maxQueryBytes = 1 << 10

//go:embed pages
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(pageFiles, "pages/*.html"))
})

func showPage(w http.ResponseWriter, status int, name string, content any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy",
		"default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
	w.WriteHeader(status)
	_ = pages().ExecuteTemplate(w, name, content) // A visitor who has gone needs no answer.
}

// wantsPage reports whether a browser is opening an address. The routes for programs answer it as they do anyone.
func wantsPage(r *http.Request) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	forPrograms := slices.Contains([]string{"v1", "mcp", "openapi.json", "healthz", "api", "assets"}, first)
	return !forPrograms && strings.Contains(r.Header.Get("Accept"), "text/html")
}

// dashboardAddress leads from the address asked for to the dashboard, and keeps the account and
// period. It is relative, so it works under a proxy's path and can never lead to another site.
func dashboardAddress(r *http.Request) string {
	depth := max(0, strings.Count(r.URL.EscapedPath(), "/")-1)
	return cmp.Or(strings.Repeat("../", depth), "./") + queryOf(r)
}

// queryOf returns a request's query with its question mark, or nothing.
func queryOf(r *http.Request) string {
	if query := r.URL.Query().Encode(); query != "" && len(query) <= maxQueryBytes {
		return "?" + query
	}
	return ""
}

// A problem is a page that says what went wrong, and links to the dashboard.
type problem struct {
	Title, Text string
	// Passing makes the page ask again by itself.
	Passing   bool
	Dashboard string
}

var (
	unknownPage = problem{Title: "There is no such page", Text: "The link may be mistyped or cut short."}
	ledgerDown  = problem{
		Title: "The server cannot reach its ledger", Passing: true,
		Text: "This page tries again every 10 seconds. If it stays, the server's owner can find the cause in its log.",
	}
)

func showProblem(w http.ResponseWriter, r *http.Request, status int, p problem) {
	if p.Passing {
		w.Header().Set("Refresh", "10")
	}
	p.Dashboard = dashboardAddress(r)
	showPage(w, status, "problem.html", p)
}

// ExplainUnknownPages stands before the dashboard, whose only page is "/". A browser
// that opens another gets a link to that one.
func ExplainUnknownPages(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && wantsPage(r) {
			showProblem(w, r, http.StatusNotFound, unknownPage)
			return
		}
		next.ServeHTTP(w, r)
	})
}
