package rest_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"testing"
	"time"

	"attest/internal/market"
	"attest/internal/market/markettest"
	"attest/internal/market/rest"
	"attest/internal/version"
)

// TestMain sets the proxy before any request, because Go reads the variables once.
// The proxy forwards nothing: it answers with what it was asked.
func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%q", r.RequestURI+" "+r.UserAgent())
	}))
	defer proxy.Close()
	if err := errors.Join(os.Setenv("HTTP_PROXY", proxy.URL), os.Setenv("NO_PROXY", "localhost")); err != nil {
		panic(err)
	}
	m.Run()
}

func client(baseURL string) rest.Client {
	return rest.New(rest.API{Name: "test", Failure: func([]byte) *market.Failure { return nil }}, baseURL)
}

func TestRequestsGoThroughTheProxy(t *testing.T) {
	var got string
	err := client("http://exchange.invalid/base/").Get(t.Context(), "/ticker", url.Values{"pair": {"A&B"}}, &got)
	if want := "http://exchange.invalid/base/ticker?pair=A%26B attest/" + version.Number; got != want {
		t.Errorf("the proxy saw %q (%v), want %q", got, err, want)
	}
}

func TestRetryAfter(t *testing.T) {
	const week = 7 * 24 * time.Hour
	exchange := markettest.Start(t)
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "": 0, "soon": 0, "-5": 0, "99999999999999999999999": week,
		"Sat, 01 Jan 2000 00:01:30 GMT": 90 * time.Second,
		"Fri, 31 Dec 1999 00:00:00 GMT": 0,
		"Fri, 01 Jan 2100 00:00:00 GMT": week,
	} {
		for _, status := range []int{429, 418, 503} {
			const date = "Sat, 01 Jan 2000 00:00:00 GMT"
			exchange.SetFault(markettest.Reply(status, "", "Retry-After", value, "Date", date))
			err := client(exchange.URL).Get(t.Context(), "/", nil, new(any))
			if failure, ok := errors.AsType[*market.Failure](err); !ok || failure.RetryAfter != want {
				t.Errorf("HTTP %d with %q gives %#v, want a wait of %s", status, value, err, want)
			}
		}
	}
}
