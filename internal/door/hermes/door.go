// Package hermes is the binary's side of the Hermes Agent plugin: it installs
// the Python shim in integrations/hermes and answers that shim's requests.
//
// The shim runs `attest hermes` once per call. It writes one JSON request to
// standard input and reads one line of JSON back, or two if it changes orders.
package hermes

//go:generate go run ./generate

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"attest/internal/api"
	"attest/internal/door/slash"
	"attest/internal/guard"
	"attest/internal/guard/preset"
	"attest/internal/home"
	"attest/internal/settings"
	"attest/internal/version"
)

// Protocol numbers the form of requests and replies. A shim and a binary that
// differ in it refuse to work together.
const Protocol = 1

// maxRequestBytes leaves room for the largest arguments to be refused by name.
const maxRequestBytes = 4 * api.MaxArgumentBytes

// A request is one call from the shim.
type request struct {
	Protocol int `json:"protocol"`
	// Release is the version of attest that the shim came from.
	Release string `json:"release"`
	// Kind is "tool", "guard", "command", "reply" or "market".
	Kind    string `json:"kind"`
	Account string `json:"account"`
	Session string `json:"session"`
	// Parents are the sessions that a delegated task works for, starting with the conversation.
	Parents []string `json:"parents"`

	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	RetryID   string          `json:"retry_id"`
	// Text is what followed /attest, or the agent's reply.
	Text string `json:"text"`
}

// A reply is one line to the shim.
type reply struct {
	Protocol int `json:"protocol"`
	// Placing is the id of an order that is about to be placed, sent in a line of its own.
	// If no answer follows, the shim offers this id for a safe retry. It is empty for
	// a change to open orders, which has no such id.
	Placing *string `json:"placing,omitempty"`
	// Pass lets a tool of a guarded server run.
	Pass bool `json:"pass,omitempty"`
	// Text is a tool's result, a command's output, the notes for a reply, or the account's market.
	Text string `json:"text"`
	// Message is Text reworded for the hook, whose output Hermes shows as an error.
	Message string `json:"message,omitempty"`
	// Fault says why the request could not be served at all.
	Fault string `json:"fault,omitempty"`
}

// A Door answers the shim.
type Door struct {
	Caller api.Caller
	// Home and Settings are this machine's, wherever the Caller keeps the ledger.
	Home     home.Folder
	Settings func(account string) *settings.Settings
}

// Serve answers one request.
func (d Door) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	send := func(r reply) error {
		r.Protocol = Protocol
		return json.NewEncoder(out).Encode(r)
	}
	var r request
	if err := json.NewDecoder(io.LimitReader(in, maxRequestBytes)).Decode(&r); err != nil {
		return send(reply{Fault: fmt.Sprintf("the plugin's request is unreadable or larger than 32 MiB (%v)", err)})
	}
	if r.Protocol != Protocol {
		return send(reply{Fault: "the plugin is of another version than the binary"})
	}
	d.Caller = announcer{d.Caller, send}
	return send(d.answer(ctx, r))
}

func (d Door) answer(ctx context.Context, r request) reply {
	switch r.Kind {
	case "tool":
		return d.tool(ctx, r)
	case "guard":
		return d.guard(ctx, r)
	case "command":
		return reply{Text: slash.Run(ctx, d.Caller, r.who(), r.Text, d.warnings(r))}
	case "reply":
		return d.checkReply(ctx, r)
	case "market":
		return reply{Text: string(api.MarketOf(ctx, d.Caller, r.who()))}
	}
	return reply{Fault: fmt.Sprintf("there is no request of kind %.40q", r.Kind)}
}

// warnings names the faults in the plugin's own set-up, which the service cannot see.
func (d Door) warnings(r request) []string {
	warnings := guard.Warnings(d.Settings(r.Account).Guard)
	if r.Release != version.Number {
		warnings = append(warnings, fmt.Sprintf(
			"the plugin is from attest %.20s and the binary is %s. Run `attest setup hermes`, then restart Hermes.",
			r.Release, version.Number))
	}
	return warnings
}

// who returns the request's account, session and retry id.
func (r request) who() api.Request {
	sessions := r.sessions()
	return api.Request{Account: r.Account, Session: sessions[len(sessions)-1], RetryID: r.RetryID}
}

// An announcer is a Caller that tells the shim before it places or changes an order.
type announcer struct {
	api.Caller
	send func(reply) error
}

func (a announcer) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	var err error
	if op, _ := api.Lookup(request.Operation); op.IDArgument != "" {
		err = a.send(reply{Placing: new(request.SafeID())})
	} else if preset.ManagesOrders(op.Name) {
		err = a.send(reply{Placing: new("")})
	}
	if err != nil {
		return nil, err
	}
	return a.Caller.Call(ctx, request)
}
