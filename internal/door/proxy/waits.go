package proxy

import (
	"context"
	"fmt"
	"io"
	"time"
)

// waits are how long the host is kept waiting for the broker.
type waits struct {
	// greeting is for the broker's instructions, and list for its tools. Together they stay under the
	// 10 s that the strictest host gives a server to start.
	greeting, list time.Duration
	read           time.Duration
	// lastRead is for the reads in progress when the input ends.
	lastRead time.Duration
}

var usualWaits = waits{
	greeting: 3 * time.Second, list: 5 * time.Second, read: 20 * time.Second, lastRead: 2 * time.Second,
}

func within(ctx context.Context, wait time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, wait, fmt.Errorf("the broker did not answer within %s", wait))
}

// warn tells the owner something. It gives up if the broker has filled a pipe that the host does not read.
func warn(stderr io.Writer, format string, args ...any) {
	written := make(chan struct{})
	go func() {
		defer close(written)
		fmt.Fprintf(stderr, "attest: "+format+"\n", args...)
	}()
	select {
	case <-written:
	case <-time.After(grace):
	}
}
