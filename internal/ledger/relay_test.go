package ledger

import (
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// A relay stands between a ledger and the test's PostgreSQL server, on loopback.
type relay struct {
	// url leads to the server through the relay.
	url string
	// roundTrips counts the times that a client spoke first, or after an answer.
	roundTrips atomic.Int64
	// connections counts those that clients have opened.
	connections atomic.Int64
	// loseAnswer makes the relay hang up in place of passing on the next answer.
	loseAnswer atomic.Bool
}

// startRelay must be called before its clients are opened, since it waits for them to close.
func startRelay(t *testing.T, databaseURL string) *relay {
	address, err := url.Parse(databaseURL)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	serverHost := address.Host
	address.Host = listener.Addr().String()
	r := &relay{url: address.String()}

	var running sync.WaitGroup
	t.Cleanup(func() {
		must(t, listener.Close())
		running.Wait()
	})
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", serverHost)
			if err != nil {
				t.Error(err, client.Close())
				return
			}
			r.connections.Add(1)
			var awaitingAnswer atomic.Bool
			running.Go(func() {
				forward(client, server, func() bool {
					if !awaitingAnswer.Swap(true) {
						r.roundTrips.Add(1)
					}
					return true
				})
			})
			running.Go(func() {
				forward(server, client, func() bool {
					awaitingAnswer.Store(false)
					return !r.loseAnswer.Swap(false)
				})
			})
		}
	})
	return r
}

// forward copies what arrives for as long as allow agrees, and then hangs up.
func forward(from, to net.Conn, allow func() bool) {
	defer to.Close()
	chunk := make([]byte, 64<<10)
	for {
		n, err := from.Read(chunk)
		if err != nil || !allow() {
			return
		}
		if _, err := to.Write(chunk[:n]); err != nil {
			return
		}
	}
}
