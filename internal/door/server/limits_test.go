package server_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/api"
)

func TestMalformedRequests(t *testing.T) {
	s := onLoopback(t)
	token := s.agent("alice")
	for _, body := range []string{`{"symbol": `, `[]`, `"SOL"`, `{} {}`, "\xff", strings.Repeat(`{"a":`, 100_000)} {
		s.send("POST /v1/paper_order", token, body).expect(http.StatusBadRequest, "must be a JSON object")
		s.send("POST /mcp", token, body).expect(http.StatusBadRequest, "")
	}
	s.send("POST /v1/moon", token, "").expect(http.StatusNotFound, "/openapi.json lists them")
	s.send("GET /v1/get_pnl", token, "").expect(http.StatusMethodNotAllowed, "POST")
	s.send("POST /v1/get_pnl", token, "", "Padding", strings.Repeat("x", 30_000)).
		expect(http.StatusRequestHeaderFieldsTooLarge, "")
	s.send("POST /v1/paper_order", token, buySOL).expect(http.StatusOK, `"order_id":"1"`)
}

func TestOversizedAndSlowRequestsEndWhileOthersAreServed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, listener := inMemory(t, generousRate)
		token := s.agent("alice")
		head := func(path, token, length string) string {
			return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n",
				path, token, length)
		}
		var clients sync.WaitGroup
		for _, c := range []struct {
			sent, want string
			within     time.Duration
		}{
			{head("/v1/paper_order", token, "Content-Length: 1048577"), " 413 ", time.Second},
			{
				head("/v1/check_claims", token, fmt.Sprint("Content-Length: ", api.MaxArgumentBytes+1)),
				" 413 ", time.Second,
			},
			{
				head("/mcp", token, "Transfer-Encoding: chunked") + "200000\r\n" + strings.Repeat(" ", 2<<20),
				" 413 ", time.Second,
			},
			{head("/sign-in", "", "Content-Length: 999999"), " 413 ", time.Second},
			{head("/v1/paper_order", "", "Content-Length: 999999999"), " 401 ", time.Second},
			{"not HTTP\r\n\r\n", " 400 ", time.Second},
			{"", "", 5 * time.Second},
			{"POST /mcp HTTP/1.1\r\n", "", 5 * time.Second},
			{head("/v1/paper_order", token, "Content-Length: 99") + "{", " 408 ", 10 * time.Second},
			{head("/mcp", token, "Content-Length: 99") + "{", " 408 ", 10 * time.Second},
		} {
			clients.Go(func() {
				connection, began := listener.dial(), time.Now()
				defer connection.Close()
				go func() { _, _ = io.WriteString(connection, c.sent) }() // The server may hang up first.
				answer, _ := io.ReadAll(connection)
				if !strings.Contains(string(answer), c.want) || time.Since(began) > c.within {
					t.Errorf("%.60q ended after %s with %.200q", c.sent, time.Since(began), answer)
				}
			})
		}
		synctest.Wait()
		began := time.Now()
		s.send("POST /v1/paper_order", token, buySOL).expect(http.StatusOK, "filled")
		if waited := time.Since(began); waited > 0 {
			t.Errorf("a sound request waited %s", waited)
		}
		clients.Wait()
	})
}

func TestEachTokenHasItsOwnRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := inMemory(t, 2)
		greedy, other := s.agent("alice"), s.agent("alice")
		for range 10 {
			s.send("POST /v1/get_pnl", greedy, "").expect(http.StatusOK, "")
		}
		over := s.send("POST /v1/paper_order", greedy, buySOL).expect(http.StatusTooManyRequests, "rate_limited")
		if over.Header.Get("Retry-After") != "1" {
			t.Errorf("the headers are %v", over.Header)
		}
		s.send("POST /v1/get_pnl", other, "").expect(http.StatusOK, `"trades":0`)
		time.Sleep(time.Second)
		s.send("POST /v1/paper_order", greedy, buySOL).expect(http.StatusOK, "filled")
	})
}

func TestOneTokenCannotHoldEveryConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, listener := inMemory(t, generousRate)
		greedy := s.agent("alice")
		for range 128 {
			connection := listener.dial()
			defer connection.Close()
			const head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\n" +
				"Authorization: Bearer %s\r\nContent-Length: 9\r\n\r\n"
			fmt.Fprintf(connection, head, greedy)
			synctest.Wait()
		}
		s.send("POST /v1/get_pnl", greedy, "").expect(http.StatusTooManyRequests, "128 at once")
		s.send("POST /v1/get_pnl", s.agent("bob"), "").expect(http.StatusOK, "")
	})
}

// upload sends a request's head and the first byte of its body. A pipe holds nothing back, so
// isRead turns true only when the server has begun to read the body.
func upload(listener *pipes, token, path, length string) (connection net.Conn, isRead *atomic.Bool) {
	connection, isRead = listener.dial(), new(atomic.Bool)
	fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n",
		path, token, length)
	go func() {
		_, err := io.WriteString(connection, "1")
		isRead.Store(err == nil)
	}()
	synctest.Wait()
	return connection, isRead
}

func TestATokensLargeBodiesAreReadOneAtATime(t *testing.T) {
	const large, small, unstated = "Content-Length: 16385", "Content-Length: 16384", "Transfer-Encoding: chunked"
	for _, c := range []struct {
		path, length      string
		sameToken, queued bool
	}{
		{"/v1/check_claims", large, true, true},
		{"/v1/check_claims", unstated, true, true},
		{"/mcp", large, true, true},
		{"/v1/check_claims", small, true, false},
		{"/v1/paper_order", unstated, true, false},
		{"/v1/check_claims", large, false, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, listener := inMemory(t, generousRate)
			token := s.agent("alice")
			first, _ := upload(listener, token, "/v1/check_claims", large)
			if !c.sameToken {
				token = s.agent("alice")
			}
			second, isRead := upload(listener, token, c.path, c.length)
			defer second.Close()
			if isRead.Load() == c.queued {
				t.Errorf("%+v: beside a large body, read is %t", c, isRead.Load())
			}
			first.Close()
			if synctest.Wait(); !isRead.Load() {
				t.Errorf("%+v: it is not read when its turn has come", c)
			}
		})
	}
}
