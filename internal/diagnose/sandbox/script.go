package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"attest/internal/api"
)

// A Script plays a scenario in a sandbox and compares what happens with what
// should. It keeps the first difference, so that a scenario reads as plain steps.
type Script struct {
	*Sandbox
	Context context.Context
	// Who is the account and session that calls are made as.
	Who api.Request

	err error
}

// Play runs a scenario in a new sandbox, at noon on a fixed day, with BTC at
// 49,990 / 50,000 and SOL at 100. It returns the first thing that went wrong.
func Play(ctx context.Context, scenario func(*Script)) (err error) {
	box, err := New(time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC))
	if err != nil {
		return err
	}
	s := &Script{Sandbox: box, Context: ctx, Who: api.Request{Session: "script"}}
	defer func() {
		s.Must(box.Close())
		err = s.err
	}()
	s.Price("BTC", "49990", "50000")
	s.Price("SOL", "100", "100")
	scenario(s)
	return nil
}

// Must notes an error, if there is one.
func (s *Script) Must(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Expect notes a failure unless the condition holds.
func (s *Script) Expect(holds bool, format string, args ...any) {
	if !holds {
		s.Must(fmt.Errorf(format, args...))
	}
}

// Settings replaces config.yaml.
func (s *Script) Settings(lines ...string) { s.Must(s.Configure(lines...)) }

// Frictionless turns off fees, slippage, the size limit and the duplicate guard, and adds the given settings.
func (s *Script) Frictionless(more ...string) {
	lines := []string{"fee_bps: 0", "slippage_bps: 0", "max_order_notional: 1e9", "dedupe_window_seconds: 0"}
	s.Settings(append(lines, more...)...)
}

// Do calls an operation. The arguments are the inside of a JSON object, such as
// `"symbol": "BTC"`, so that numbers arrive as they are written.
func (s *Script) Do(operation, arguments string) Answer {
	request := s.Who
	request.Operation, request.Arguments = operation, json.RawMessage("{"+arguments+"}")
	return s.Read(s.Call(s.Context, request))
}

// Buy places a buy order for a coin, with more arguments as in Do.
func (s *Script) Buy(coin, arguments string) Answer { return s.order("buy", coin, arguments) }

// Sell places a sell order for a coin, with more arguments as in Do.
func (s *Script) Sell(coin, arguments string) Answer { return s.order("sell", coin, arguments) }

func (s *Script) order(side, coin, arguments string) Answer {
	return s.Do("paper_order", fmt.Sprintf(`"side": %q, "symbol": %q, %s`, side, coin, arguments))
}

// Portfolio calls get_portfolio.
func (s *Script) Portfolio() Answer { return s.Do("get_portfolio", "") }

// Read wraps JSON that did not come from Do as an Answer.
func (s *Script) Read(text json.RawMessage, err error) Answer {
	answer := Answer{JSON: text, script: s}
	s.Must(err)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		s.Must(decoder.Decode(&answer.value))
	}
	return answer
}

// An Answer is a result that a script can make assertions about.
type Answer struct {
	JSON json.RawMessage

	script *Script
	value  any
}

// Field returns the text at a path such as "positions.0.value". A list's "#" is
// its length. It is "null" for null and "absent" for what is not there.
func (a Answer) Field(path string) string {
	value := a.value
	for step := range strings.SplitSeq(path, ".") {
		found := false
		switch inside := value.(type) {
		case map[string]any:
			value, found = inside[step]
		case []any:
			if step == "#" {
				value, found = len(inside), true
			} else if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(inside) {
				value, found = inside[i], true
			}
		}
		if !found {
			return "absent"
		}
	}
	if value == nil {
		return "null"
	}
	return fmt.Sprint(value)
}

// Has expects fields to have values, written as "cash=9500 positions.#=1".
func (a Answer) Has(fields string) Answer {
	for pair := range strings.FieldsSeq(fields) {
		path, want, _ := strings.Cut(pair, "=")
		a.script.Expect(a.Field(path) == want, "%s is %s, not %s, in %s", path, a.Field(path), want, a.JSON)
	}
	return a
}

// Says expects a field to contain some text.
func (a Answer) Says(path, text string) Answer {
	a.script.Expect(strings.Contains(a.Field(path), text), "%s does not say %q in %s", path, text, a.JSON)
	return a
}

// Filled expects a fill, and then the fields as Has does.
func (a Answer) Filled(fields string) Answer { return a.Has("status=filled " + fields) }

// Rejected expects a refusal with the given code.
func (a Answer) Rejected(code string) Answer {
	return a.Has("status=rejected price=absent code=" + code)
}
