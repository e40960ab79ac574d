package proxy

import (
	"context"
	"encoding/json"
	"io"
	"reflect"
	"sync"
)

// A catalog keeps the broker's last list of tools, for the times when it gives none.
type catalog struct {
	broker *broker
	waits  waits
	stderr io.Writer

	mu   sync.Mutex
	last []json.RawMessage
}

// tools asks the broker afresh, so that its list may change. If the answer is late it returns the last list,
// and the host is told when another has come.
func (c *catalog) tools(ctx context.Context) []json.RawMessage {
	ctx, cancel := context.WithTimeout(ctx, c.waits.list)
	defer cancel()
	refreshed := make(chan struct{})
	go func() {
		changed := c.refresh()
		select {
		case refreshed <- struct{}{}:
		case <-ctx.Done():
			if changed {
				c.broker.noteToolsChanged()
			}
		}
	}()
	select {
	case <-refreshed:
	case <-ctx.Done():
		warn(c.stderr, "%s is slow to list its tools. The host is told when it has.", c.broker.name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.last
}

func (c *catalog) refresh() (changed bool) {
	// A launcher such as npx may take minutes to fetch the server, so the deadline starts after that.
	<-c.broker.greeted
	ctx, cancel := within(context.Background(), c.waits.read)
	defer cancel()
	tools, err := c.broker.listTools(ctx)
	if err != nil {
		warn(c.stderr, "the broker's tools cannot be listed: %v", err)
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	changed, c.last = !reflect.DeepEqual(tools, c.last), tools
	return changed
}
