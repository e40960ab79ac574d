// Package remote is the api.Caller that acts on an attest server.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"attest/internal/api"
	"attest/internal/market"
	"attest/internal/version"
)

// The headers that carry the parts of an api.Request. Their values are
// query-escaped, so that any text stays text.
const (
	AccountHeader = "Attest-Account"
	SessionHeader = "Attest-Session"
	RetryIDHeader = "Attest-Retry-Id"
	MarketHeader  = "Attest-Market"
)

const (
	// toolWait is shorter than every host's deadline. The owner's reports may take longer.
	toolWait = 15 * time.Second
	slowWait = 10 * time.Minute

	maxAnswerBytes = 64 << 20
	// A request over the rate limit was not carried out, so it is sent again.
	maxAttempts = 4
	retryPause  = time.Second
)

// A Client calls one server with one token.
type Client struct {
	URL, Token string
}

var httpClient = sync.OnceValue(func() *http.Client {
	return &http.Client{
		// Idle connections are dropped well before a server would drop them under an order.
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 64,
			IdleConnTimeout:     20 * time.Second,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
})

// A lostAnswer is the error of a request that the server may have carried out.
type lostAnswer struct{ error }

var errOverRate = errors.New("this token is over its rate limit; try again shortly")

// Call implements api.Caller. An order whose answer is lost gets the rejection
// outcome_unknown, with an id that makes a retry safe.
func (c Client) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	op, _ := api.Lookup(request.Operation)
	safeToRetry := op.IDArgument != ""
	if safeToRetry && request.RetryID == "" {
		request.RetryID = api.NewRetryID()
	}
	wait := slowWait
	if op.Tool || op.Role == api.Agent {
		wait = toolWait
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()

	answer, err := c.send(ctx, request)
	for attempts := 1; errors.Is(err, errOverRate) && attempts < maxAttempts; attempts++ {
		time.Sleep(retryPause)
		answer, err = c.send(ctx, request)
	}
	switch {
	case err == nil:
		return answer, nil
	case safeToRetry && errors.As(err, new(lostAnswer)):
		return api.Encode(api.OutcomeUnknown(request.SafeID(), fmt.Errorf("%s: %w", c.name(), err)))
	case op.Writes && errors.As(err, new(lostAnswer)):
		return nil, fmt.Errorf("%s: %w. It may have been carried out, so look before trying again", c.name(), err)
	}
	return nil, fmt.Errorf("%s: %w", c.name(), err)
}

func (c Client) name() string {
	if address, err := url.Parse(c.URL); err == nil {
		return "the attest server at " + address.Host
	}
	return "the attest server"
}

func (c Client) send(ctx context.Context, request api.Request) (json.RawMessage, error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	address := c.URL + "/v1/" + url.PathEscape(request.Operation)
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(request.Arguments))
	if err != nil {
		return nil, err
	}
	post.Header = http.Header{
		"Authorization": {"Bearer " + c.Token},
		"Content-Type":  {"application/json"},
		"User-Agent":    {"attest/" + version.Number},
		AccountHeader:   {url.QueryEscape(request.Account)},
		SessionHeader:   {url.QueryEscape(request.Session)},
		RetryIDHeader:   {url.QueryEscape(request.RetryID)},
		MarketHeader:    {url.QueryEscape(string(request.Market))},
	}
	response, err := httpClient().Do(post)
	if err != nil && connected.Load() {
		return nil, lostAnswer{fmt.Errorf("no answer came (%w)", errors.Unwrap(err))}
	} else if err != nil {
		return nil, fmt.Errorf("it cannot be reached (%w), so nothing was done. Check that it runs, and server_url",
			errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return nil, lostAnswer{fmt.Errorf("its answer broke off (%w)", err)}
	}
	return interpret(response.StatusCode, body)
}

func interpret(status int, body []byte) (json.RawMessage, error) {
	var head struct{ Status, Summary, Reason string }
	ours := json.Unmarshal(body, &head) == nil && head.Summary != ""
	switch {
	case status == http.StatusTooManyRequests:
		return nil, errOverRate
	case ours && (status == http.StatusOK || head.Status == "rejected"):
		return bytes.TrimSpace(body), nil
	case ours:
		return nil, lostAnswer{errors.New(head.Reason)}
	}
	err := fmt.Errorf("the answer is not attest's (HTTP %d: %s). Check server_url",
		status, market.Excerpt(string(body)))
	if status >= http.StatusMultipleChoices && status < http.StatusInternalServerError {
		return nil, err
	}
	return nil, lostAnswer{err}
}
