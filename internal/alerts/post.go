package alerts

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"attest/internal/ledger"
	"attest/internal/market/rest"
	"attest/internal/version"
)

const (
	postWait = 10 * time.Second
	// maxPostBytes is within Discord's 2,000 characters, and so ntfy's 4,096 bytes.
	maxPostBytes = 2000
	// suppressEmbeds is Discord's flag against previews of links.
	suppressEmbeds = 1 << 2
)

var client = &http.Client{
	Timeout: postWait,
	// A redirect would hand the alerts, and the URL as their referrer, to a host that the owner never named.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

var escapeForSlack = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// A postError says why a post failed. It has no text from the network, which could quote the URL.
type postError struct {
	cause      string
	retryAfter time.Duration
}

func (e postError) Error() string {
	return "alerts were not posted to notify_url, and will be tried again: " + e.cause
}

func webhook(url string) outlet {
	return outlet{maxPostBytes, func(ctx context.Context, batch []Alert) error { return post(ctx, url, batch) }}
}

// post sends one body that suits Slack, Discord and ntfy. Each ignores what is for the others.
func post(ctx context.Context, url string, batch []Alert) error {
	lines := make([]string, len(batch))
	for i, alert := range batch {
		lines[i] = alert.Text
	}
	text := strings.Join(lines, "\n")
	body, err := json.Marshal(map[string]any{
		"text": escapeForSlack.Replace(text), "mrkdwn": false, "unfurl_links": false,
		"content": text, "allowed_mentions": map[string]any{"parse": []string{}}, "flags": suppressEmbeds,
	})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return postError{cause: "it is not a usable URL"}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "attest/"+version.Number)
	// Without these two, ntfy shows the JSON itself.
	request.Header.Set("X-Template", "yes")
	request.Header.Set("X-Message", "{{.content}}")
	response, err := client.Do(request)
	if err != nil {
		return postError{cause: causeOf(err)}
	}
	defer response.Body.Close()
	if code := response.StatusCode; code/100 != 2 {
		cause := strings.TrimSpace(fmt.Sprintf("it answered %d %s", code, http.StatusText(code)))
		return postError{cause, min(rest.RetryAfter(response.Header), ledger.MaxHold)}
	}
	return nil
}

func causeOf(err error) string {
	switch {
	case errors.As(err, new(*net.DNSError)):
		return "its host was not found"
	case os.IsTimeout(err):
		return fmt.Sprintf("it did not answer within %v", postWait)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "its certificate is not trusted"
	}
	return "the connection failed"
}
