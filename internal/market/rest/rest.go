// Package rest is the HTTP that the exchanges' clients have in common: a
// request whose every way of going wrong becomes a market.Failure.
package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/version"
)

const (
	// maxBodyBytes is three times the longest real reply, OKX's list of pairs.
	maxBodyBytes = 4 << 20
	// maxRetryAfter is over twice the longest documented ban, Binance's three days.
	maxRetryAfter = 7 * 24 * time.Hour
)

// An API describes one exchange.
type API struct {
	Name string
	// Hosts are the exchange's own hosts that serve its real market.
	Hosts []string
	Pace  market.Pace
	// Failure returns the error that a reply states in the exchange's own format,
	// or nil if it states none.
	Failure func(body []byte) *market.Failure
	// Key holds the headers of an API that needs a key. Such a one has Refusal in place of Failure,
	// which must repeat nothing of a reply.
	Key     map[string]string
	Refusal func(status int, body []byte) *market.Failure
}

// A Client sends requests to one base URL.
type Client struct {
	baseURL string
	info    market.Info
	api     API
}

// New returns a client, without I/O. A base URL that does not parse fails each request.
func New(api API, baseURL string) Client {
	c := Client{baseURL: strings.TrimRight(baseURL, "/"), api: api}
	c.info = market.Info{Origin: account.Origin{Source: api.Name, Unofficial: true}, Pace: api.Pace}
	base, err := url.Parse(c.baseURL)
	if err != nil {
		return c
	}
	c.info.BaseURL, c.info.Host = base.Redacted(), strings.ToLower(base.Host)
	c.info.Unofficial = base.Scheme != "https" || !slices.Contains(api.Hosts, strings.TrimSuffix(c.info.Host, ":443"))
	address, _ := netip.ParseAddr(base.Hostname())
	if address.IsLoopback() || strings.EqualFold(base.Hostname(), "localhost") {
		c.info.Pace = market.Pace{}
	}
	return c
}

// Info describes the source that the client talks to.
func (c Client) Info() market.Info { return c.info }

var httpClient = sync.OnceValue(func() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:                  proxyFor,
			MaxIdleConnsPerHost:    8,
			IdleConnTimeout:        time.Minute,
			TLSHandshakeTimeout:    10 * time.Second,
			MaxResponseHeaderBytes: 64 << 10,
			// A long-lived process must notice a connection that died while idle.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 3 * time.Second},
		},
		// A fill records the host that answered, so it must be the one that was asked.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
})

// Get decodes the JSON reply to one request into reply.
func (c Client) Get(ctx context.Context, path string, query url.Values, reply any) error {
	_, err := c.GetDated(ctx, path, query, reply)
	return err
}

// GetDated decodes a reply like Get, and returns the server's time, or zero if the reply has none.
func (c Client) GetDated(ctx context.Context, path string, query url.Values, reply any) (time.Time, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.baseURL+path, http.NoBody)
	if err != nil {
		return time.Time{}, down("bad base URL", err)
	}
	request.URL.RawQuery = query.Encode()
	return c.do(request, reply)
}

// PostDated is GetDated for a question that is sent as JSON.
func (c Client) PostDated(ctx context.Context, path string, question, reply any) (time.Time, error) {
	body, err := json.Marshal(question)
	if err != nil {
		return time.Time{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.baseURL+path, bytes.NewReader(body))
	if err != nil {
		return time.Time{}, down("bad base URL", err)
	}
	request.Header.Set("Content-Type", "application/json")
	// An empty key is not sent, but has the request repeated like a GET if its idle connection was closed.
	request.Header["Idempotency-Key"] = nil
	return c.do(request, reply)
}

func (c Client) do(request *http.Request, reply any) (time.Time, error) {
	request.Header.Set("User-Agent", "attest/"+version.Number)
	request.Header.Set("Accept", "application/json")
	response, err := httpClient().Do(c.withKey(request))
	if err != nil {
		return time.Time{}, down("unreachable", c.withoutEcho(err))
	}
	defer func() { _ = response.Body.Close() }()

	if failure := c.decode(response, reply); failure != nil {
		failure.RetryAfter = RetryAfter(response.Header)
		if failure.Kind == market.RateLimited && failure.RetryAfter == 0 && c.api.Key != nil {
			failure.RetryAfter = untilReset(response.Header)
		}
		failure.Lasting = failure.Kind == market.Down && isLasting(response.StatusCode)
		return time.Time{}, failure
	}
	date, _ := http.ParseTime(response.Header.Get("Date"))
	return date, nil
}

func (c Client) decode(response *http.Response, reply any) *market.Failure {
	status := response.StatusCode
	if status == http.StatusTooManyRequests || status == http.StatusTeapot { // Binance bans with 418
		return &market.Failure{Kind: market.RateLimited, Reason: fmt.Sprintf("rate limited (HTTP %d)", status)}
	}
	if status/100 == 3 {
		return &market.Failure{Reason: fmt.Sprintf("answered with a redirect (HTTP %d), which is not followed", status)}
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBodyBytes+1))
	if err != nil {
		return down("the reply broke off", c.withoutEcho(err))
	}
	if len(body) > maxBodyBytes {
		return &market.Failure{Reason: fmt.Sprintf("the reply is longer than %d MiB", maxBodyBytes>>20)}
	}
	var stated *market.Failure
	if c.api.Key == nil {
		stated = c.api.Failure(body)
	} else if refusal := c.api.Refusal(status, body); refusal != nil {
		return refusal
	}
	switch {
	case stated != nil && stated.Kind == market.Down && status != http.StatusOK:
		return &market.Failure{Reason: fmt.Sprintf("HTTP %d, %s", status, stated.Reason)}
	case stated != nil:
		return stated
	case status != http.StatusOK:
		return &market.Failure{Reason: strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))}
	case json.Unmarshal(body, reply) != nil:
		return Malformed()
	}
	return nil
}

// isLasting reports whether a status turns the client away for good. OKX reports a timeout with 400.
func isLasting(status int) bool {
	mayBeTimeout := status == http.StatusBadRequest || status == http.StatusRequestTimeout
	return (status/100 == 3 || status/100 == 4) && !mayBeTimeout
}

// Malformed returns the failure of a reply that is not in the exchange's format,
// such as a firewall's page.
func Malformed() *market.Failure {
	return &market.Failure{Kind: market.Down, Reason: "the reply is not the exchange's JSON"}
}

// Broken returns the failure of a reply that is in the exchange's format but makes no sense.
func Broken(what string) error {
	return &market.Failure{Kind: market.Unusable, Reason: "broken reply (" + what + ")"}
}

// Stated returns a failure that an exchange put in its own words.
func Stated(kind market.Kind, words string) *market.Failure {
	if kind == market.NoSuchPair {
		return market.Unlisted()
	}
	label := "error"
	if kind == market.RateLimited {
		label = "rate limited"
	}
	return &market.Failure{Kind: kind, Reason: fmt.Sprintf("%s %q", label, market.Excerpt(words))}
}

func down(what string, err error) *market.Failure {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL, which is long and may hold a password
	}
	return &market.Failure{Kind: market.Down, Reason: fmt.Sprintf("%s (%s)", what, market.Excerpt(err.Error()))}
}

// RetryAfter reads the header as seconds, which may have a fraction, or as a date. A date is measured on the
// server's clock where that is given, since ours may be wrong.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, _ := strconv.ParseFloat(value, 64); seconds > 0 { // What is no number gives 0.
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	return min(untilOnServer(header, until), maxRetryAfter)
}

func untilOnServer(header http.Header, until time.Time) time.Duration {
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now().Truncate(time.Second)
	}
	return max(0, until.Sub(now))
}
