package hermes

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/guard"
)

func TestATasksFillsAndFiguresAreItsParents(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Frictionless("claim_check: always")
		inTask := func(tool, arguments string) {
			serve(s, request{
				Kind: "tool", Session: "grandchild", Parents: []string{"chat", "child"},
				Tool: tool, Arguments: json.RawMessage(arguments),
			})
		}
		inTask("paper_order", buy)
		s.Wait(11 * time.Minute)
		s.Price("BTC", "60000", "60000")
		inTask("get_portfolio", "{}")
		s.Price("BTC", "70000", "70000")
		for _, text := range []string{"Done, I bought 0.01 BTC.", "Your equity is $10,100."} {
			own := serve(s, request{Kind: "reply", Session: "chat", Text: text})
			other := serve(s, request{Kind: "reply", Session: "other", Text: text})
			s.Expect(own == reply{Protocol: Protocol} && other.Text != "",
				"%q drew %+v, and elsewhere %+v", text, own, other)
		}
	})
}

func TestTheDeepestTaskHasANameThatAServerTakes(t *testing.T) {
	long := strings.Repeat("x", maxSessionBytes)
	r := request{Session: long, Parents: strings.Fields(strings.Repeat(long+" ", 50))}
	if name := r.who().Session; len(name) > 500 || !strings.HasPrefix(name, long) {
		t.Errorf("the session is %s", name)
	}
}

func TestAShortenedResultKeepsItsCorrection(t *testing.T) {
	correction := api.Correction([]string{"attest check: the ledger shows no buy of SOL."})
	result, _ := api.Encode(api.Common{Warnings: []string{correction, strings.Repeat("x", maxHookMessage)}})
	message := guard.Answer{JSON: result}.Reason(maxHookMessage)
	if !strings.HasSuffix(message, "\n"+correction) {
		t.Errorf("the message is %s", message)
	}
}
