package mcpserver

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/diagnose/sandbox"
)

func play(t *testing.T, scenario func(*sandbox.Script, *mcp.ClientSession)) {
	t.Helper()
	playAfter(t, func(*sandbox.Script) {}, scenario)
}

// playAfter prepares the sandbox before the client connects.
func playAfter(t *testing.T, prepare func(*sandbox.Script), scenario func(*sandbox.Script, *mcp.ClientSession)) {
	t.Helper()
	if err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		prepare(s)
		near, far := mcp.NewInMemoryTransports()
		_, err := New(s, Always(s.Who)).Connect(t.Context(), far, nil)
		s.Must(err)
		implementation := &mcp.Implementation{Name: "test", Version: "1"}
		client, err := mcp.NewClient(implementation, nil).Connect(t.Context(), near, nil)
		if s.Must(err); err == nil {
			scenario(s, client)
			s.Must(client.Close())
		}
	}); err != nil {
		t.Fatal(err)
	}
}

func call(s *sandbox.Script, client *mcp.ClientSession, tool, arguments string) (answer sandbox.Answer, isError bool) {
	result, err := client.CallTool(s.Context, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return s.Read(nil, err), true
	}
	return s.Read(json.Marshal(result.StructuredContent)), result.IsError
}

func TestANumberKeepsDigitsThatAFloatWouldLose(t *testing.T) {
	play(t, func(s *sandbox.Script, client *mcp.ClientSession) {
		s.Price("PEPE", "0.000000001", "0.000000001")
		const order = `{"symbol": "PEPE", "side": "buy", "quantity": 123456789012.12345678}`
		answer, _ := call(s, client, "paper_order", order)
		answer.Filled("quantity=123456789012.12345678")
	})
}

func TestOnlyAFaultIsAnError(t *testing.T) {
	play(t, func(s *sandbox.Script, client *mcp.ClientSession) {
		answer, isError := call(s, client, "paper_order", `{"side": 7}`)
		answer.Rejected("invalid_order")
		s.Expect(!isError, "a refusal is marked as an error")

		s.Must(s.Restart())
		s.Must(os.WriteFile(s.Home.Ledger(), []byte("something else"), 0o600))
		answer, isError = call(s, client, "get_portfolio", `{}`)
		answer.Has("status=fault cash=absent").Says("reason", "not an attest ledger")
		s.Expect(isError, "a fault is not marked as an error")
	})
}

func TestTheOwnersOperationsAreOutOfReach(t *testing.T) {
	play(t, func(s *sandbox.Script, client *mcp.ClientSession) {
		for _, name := range []string{"resume", "reset", "write_off", "create_account"} {
			_, err := client.CallTool(s.Context, &mcp.CallToolParams{Name: name})
			s.Expect(err != nil, "%s could be called", name)
		}
	})
}

func TestTheListAndTheInstructionsFollowTheAccountsMarket(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*sandbox.Script)
		isPerps bool
	}{
		"spot":        {func(*sandbox.Script) {}, false},
		"yet to open": {func(s *sandbox.Script) { s.Settings("market: perps") }, true},
		"open as spot": {func(s *sandbox.Script) {
			s.Portfolio()
			s.Settings("market: perps")
		}, false},
		"named": {func(s *sandbox.Script) {
			s.Do("create_account", `"name": "desk", "market": "perps"`)
			s.Who.Account = "desk"
		}, true},
	} {
		playAfter(t, c.prepare, func(s *sandbox.Script, client *mcp.ClientSession) {
			list, err := client.ListTools(s.Context, nil)
			s.Must(err)
			text, _ := json.Marshal(list)
			for _, words := range []string{`"leverage":`, `"reduce_only":`, `"long","short"]`, "funding"} {
				isListed := strings.Contains(string(text), words)
				s.Expect(isListed == c.isPerps, "%s: %s is wrong in %s", name, words, text)
			}
			instructions := client.InitializeResult().Instructions
			s.Expect(strings.Contains(instructions, "perpetual") == c.isPerps, "%s: %s", name, instructions)
			answer, _ := call(s, client, "paper_order", `{"lever": 5}`)
			s.Expect(strings.Contains(answer.Field("reason"), "leverage") == c.isPerps, "%s: %s", name, answer.JSON)
		})
	}
}

func TestAStocksAccountIsOfferedItsOwnWords(t *testing.T) {
	prepare := func(s *sandbox.Script) { s.Settings("market: stocks") }
	playAfter(t, prepare, func(s *sandbox.Script, client *mcp.ClientSession) {
		list, err := client.ListTools(s.Context, nil)
		s.Must(err)
		listed, _ := json.Marshal(list)
		refusal, _ := call(s, client, "paper_order", `{"side": "buy"}`)
		text := string(listed) + client.InitializeResult().Instructions + refusal.Field("reason")
		for _, words := range []string{`["ioc","gtc","day"]`, "In shares", "In USD", "regular hours", "dividends"} {
			s.Expect(strings.Contains(text, words), "%s is missing from %s", words, text)
		}
		for _, word := range []string{"USDT", "crypto", "coin", "BTC", "leverage"} {
			s.Expect(!strings.Contains(text, word), "%s is in %s", word, text)
		}
	})
}
