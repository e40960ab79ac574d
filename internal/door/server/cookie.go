package server

import (
	"net/http"
	"net/url"
	"time"
)

const cookieLife = 12 * time.Hour

// cookieName holds the port, since a browser shares its cookies among the ports of a host. It is
// the port that the browser asked for, so servers behind one address agree on it.
func (s *Server) cookieName(r *http.Request) string {
	port := (&url.URL{Host: r.Host}).Port()
	switch {
	case port != "":
	case s.options.Secure:
		port = "443"
	default:
		port = "80"
	}
	return "attest_token_" + port
}

// setCookie is lax about other sites so that a link from one arrives signed in. secretInCookie is the strict half.
func (s *Server) setCookie(w http.ResponseWriter, r *http.Request, secret string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: s.cookieName(r), Value: secret, MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: s.options.Secure, SameSite: http.SameSiteLaxMode,
	})
}

// secretInCookie takes the cookie only for reading, and from another site only for opening the
// dashboard in a tab. So no other site can make a browser act with it, or load figures.
func (s *Server) secretInCookie(r *http.Request) string {
	site := r.Header.Get("Sec-Fetch-Site")
	fromElsewhere := site == "cross-site" || site == "same-site"
	opensDashboard := r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	cookie, err := r.Cookie(s.cookieName(r))
	if err != nil || r.Method != http.MethodGet || fromElsewhere && !opensDashboard {
		return ""
	}
	return cookie.Value
}
