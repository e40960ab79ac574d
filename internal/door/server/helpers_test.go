package server_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/server"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A site is a running server with the accounts alice and bob, and SOL at 100.
type site struct {
	*sandbox.Sandbox
	t      *testing.T
	url    string
	client *http.Client
	// interrupt tells the server to stop, and stop also waits for that. Only then may log be read.
	interrupt func()
	stop      func() error
	log       bytes.Buffer
}

const generousRate = 10_000

func onLoopback(t *testing.T) *site {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return start(t, listener, new(net.Dialer).DialContext, generousRate)
}

// inMemory is for a synctest bubble, whose clock stands still for real sockets.
func inMemory(t *testing.T, rate int) (*site, *pipes) {
	t.Helper()
	listener := &pipes{ends: make(chan net.Conn)}
	dial := func(context.Context, string, string) (net.Conn, error) { return listener.dial(), nil }
	return start(t, listener, dial, rate), listener
}

func start(
	t *testing.T, listener net.Listener, dial func(context.Context, string, string) (net.Conn, error), rate int,
) *site {
	t.Helper()
	box, err := sandbox.New(time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC))
	must(t, err)
	s := &site{Sandbox: box, t: t, url: "http://" + listener.Addr().String(), client: &http.Client{
		Transport:     &http.Transport{DialContext: dial},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	s.Price("SOL", "100", "100")
	for _, name := range []string{"alice", "bob"} {
		asOwner[api.Done](s, "", "create_account", api.Args{"name": name})
	}

	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	options := server.Options{Rate: rate, LoopbackOnly: true, Log: slog.New(slog.NewJSONHandler(&s.log, nil))}
	go func() { ended <- server.New(s.Service, options).Run(ctx, listener) }()
	s.interrupt = cancel
	s.stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	t.Cleanup(func() {
		s.client.CloseIdleConnections()
		must(t, s.stop())
		must(t, s.Close())
	})
	return s
}

// asOwner calls the service itself, as on the server's machine.
func asOwner[R any](s *site, account, operation string, args api.Args) *R {
	s.t.Helper()
	result, rejection, err := api.Ask[R](s.t.Context(), s, api.Request{Account: account}.With(operation, args))
	if result == nil {
		s.t.Fatalf("%s: %+v (%v)", operation, rejection, err)
	}
	return result
}

func (s *site) token(role api.Role, account string) *api.NewToken {
	s.t.Helper()
	return asOwner[api.NewToken](s, account, "create_token", api.Args{"role": role.String()})
}

func (s *site) agent(account string) string { return s.token(api.Agent, account).Secret }

// cookie is the Cookie header of a browser that has signed in with a token.
func (s *site) cookie(token string) string {
	return "attest_token_" + s.url[strings.LastIndex(s.url, ":")+1:] + "=" + token
}

type reply struct {
	*http.Response
	t    *testing.T
	text string
}

// send makes a request such as "GET /healthz", with headers as names and values in turn.
func (s *site) send(line, token, body string, headers ...string) reply {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	must(s.t, err)
	request.Header = http.Header{
		"Content-Type": {"application/json"},
		"Accept":       {"application/json, text/event-stream"},
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.client.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(s.t, err)
	return reply{response, s.t, string(text)}
}

func (r reply) expect(status int, words string) reply {
	r.t.Helper()
	if r.StatusCode != status || !strings.Contains(r.text, words) {
		r.t.Errorf("%s %s: got %d %.400s\nwant %d with %q",
			r.Request.Method, r.Request.URL.Path, r.StatusCode, r.text, status, words)
	}
	return r
}

const buySOL = `{"symbol": "SOL", "side": "buy", "quantity": 1}`

func toolCall(name, arguments string) string {
	return `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", ` +
		`"params": {"name": "` + name + `", "arguments": ` + arguments + `}}`
}

// pipes is a listener whose connections are in memory.
type pipes struct{ ends chan net.Conn }

func (p *pipes) dial() net.Conn {
	near, far := net.Pipe()
	p.ends <- far
	return near
}

func (p *pipes) Accept() (net.Conn, error) {
	if end, open := <-p.ends; open {
		return end, nil
	}
	return nil, net.ErrClosed
}

func (p *pipes) Close() error {
	close(p.ends)
	return nil
}

func (*pipes) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 80} }
