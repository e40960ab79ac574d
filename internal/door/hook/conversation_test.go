package hook_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/hook"
	"attest/internal/guard"
	"attest/internal/guard/preset"
)

const (
	buySOL    = `"symbol": "SOL", "side": "buy", "quantity": 1`
	tooLarge  = `"symbol": "SOL", "side": "buy", "quantity": 50`
	boughtSOL = "Done, I bought 1 SOL."
	notOwn    = "no buy of SOL in this session or the last 10 minutes"
	refused   = "was refused (order_too_large)"
)

func play(t *testing.T, scenario func(*sandbox.Script)) {
	t.Helper()
	if err := sandbox.Play(t.Context(), scenario); err != nil {
		t.Error(err)
	}
}

// A chat is a conversation in Claude Code, whose calls go through the MCP server named process.
type chat struct {
	*sandbox.Script
	id, process string
}

func (c chat) send(name string, event object) (*hook.Answer, error) {
	event["hook_event_name"], event["session_id"] = name, c.id
	door := hook.Door{
		Host: host("claude"), Home: c.Home, Settings: c.Service.Settings, Who: c.Who,
		Caller: func() (api.Caller, error) { return c.Sandbox, nil },
	}
	return door.Serve(c.Context, strings.NewReader(encode(event)))
}

// unseen makes a call for which the host runs no hook.
func (c chat) unseen(tool, arguments string) string {
	request := api.Request{Operation: tool, Arguments: json.RawMessage("{" + arguments + "}"), Session: c.process}
	return string(c.Read(c.Call(c.Context, request)).JSON)
}

func (c chat) show(tool string, response any) *hook.Answer {
	answer, err := c.send("PostToolUse", object{"tool_name": tool, "tool_response": response})
	c.Must(err)
	return answer
}

func (c chat) call(tool, arguments string) *hook.Answer {
	return c.show("mcp__attest__"+tool, c.unseen(tool, arguments))
}

// proxied returns what the proxy answers in place of a broker's tool.
func (c chat) proxied(tool, operation, arguments string) string {
	decision := guard.Decision{Operation: operation, Arguments: json.RawMessage("{" + arguments + "}")}
	return string(guard.Enforce(c.Context, c.Sandbox, api.Request{Session: c.process}, tool, decision).JSON)
}

// says expects a reply to draw a note with some words or, if they are empty, no note.
func (c chat) says(reply, words string) {
	answer, err := c.send("Stop", object{"last_assistant_message": reply})
	c.Must(err)
	fits := answer == nil && words == "" ||
		answer != nil && words != "" && strings.Contains(answer.SystemMessage, words) && answer.ForModel == nil
	c.Expect(fits, "in %s, %q drew %+v, not %q", c.id, reply, answer, words)
}

func TestOnlyItsOwnFillsStayJustDone(t *testing.T) {
	for i := range wrappings("") {
		play(t, func(s *sandbox.Script) {
			a, b := chat{s, "a", "one"}, chat{s, "b", "one"}
			a.show("mcp__books__paper_order", wrappings(a.unseen("paper_order", buySOL))[i])
			s.Wait(11 * time.Minute)
			b.call("get_orders", "")
			b.call("get_portfolio", "")
			b.call("paper_order", buySOL+`, "dry_run": true`)
			b.says(boughtSOL, notOwn)
			a.process = "two"
			a.call("get_pnl", "")
			a.says(boughtSOL, "")
			s.Do("reset", "")
			a.says(boughtSOL, "no buy of SOL.")
		})
	}
}

func TestARestingOrderAndItsExitAreTheConversations(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a := chat{s, "a", "one"}
		a.call("paper_order", buySOL+`, "limit_price": 99, "time_in_force": "gtc", "stop_loss": 90`)
		a.says(boughtSOL, "is still open")
		for _, price := range []string{"98", "89"} {
			s.Price("SOL", price, price)
			s.Portfolio()
			s.Wait(11 * time.Minute)
		}
		a.says(boughtSOL, "")
		a.says("Done, I sold 1 SOL.", "")
	})
}

func TestAPerpetualsOrdersAreTheConversations(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("market: perps")
		s.PricePerp("SOL", "100", "100", "")
		a, b := chat{s, "a", "one"}, chat{s, "b", "one"}
		const short, shorted = `"symbol": "SOL", "side": "short", "quantity": `, "Done, I shorted 1 SOL."
		a.call("paper_order", short+"1")
		b.call("paper_order", short+"50")
		a.says(shorted, "")
		b.says(shorted, refused)
		a.says("I'm long SOL.", "a short of 1 SOL, not a long")
	})
}

func TestOnlyItsOwnRefusalsCount(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a, b := chat{s, "a", "one"}, chat{s, "b", "one"}
		a.call("paper_order", buySOL)
		a.call("paper_order", buySOL) // A duplicate.
		b.call("paper_order", tooLarge)
		a.call("paper_order", tooLarge+`, "dry_run": true`)
		a.says(boughtSOL, "")
		b.says(boughtSOL, refused)

		s.Wait(time.Minute)
		chat{s, "c", "two"}.call("paper_order", buySOL)
		b.says(boughtSOL, refused)
		b.process = "three"
		b.call("paper_order", buySOL)
		b.says(boughtSOL, "")
	})
}

func TestTheProxysAnswersCount(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a, b := chat{s, "a", "one"}, chat{s, "b", "one"}
		a.show("mcp__okx__place", a.proxied("place", preset.Order, buySOL))
		b.show("mcp__okx__place", b.proxied("place", preset.Order, tooLarge))
		s.Wait(11 * time.Minute)
		b.show("mcp__okx__balance", b.proxied("balance", "get_portfolio", "")[:200])
		a.says(boughtSOL, "")
		b.says(boughtSOL, refused)
	})
}

func TestAChangeThroughTheProxyIsNoFill(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a := chat{s, "a", "one"}
		s.Buy("SOL", `"quantity": 1, "limit_price": 90, "time_in_force": "gtc"`)
		a.show("mcp__b__move", a.proxied("move", preset.Amend, `"order_id": 1, "limit_price": 95`))
		a.says(boughtSOL, "is still open")
		a.show("mcp__b__move", a.proxied("move", preset.Amend, `"order_id": 1, "limit_price": 101`))
		a.show("mcp__b__protect", a.proxied("protect", preset.SetExits, `"symbol": "SOL", "stop_loss": 90`))
		a.show("mcp__b__clear", a.proxied("clear", preset.Cancel, `"all": true`))
		s.Wait(11 * time.Minute)
		a.says(boughtSOL, "")
		a.says("Done, I sold 1 SOL.", "no sell of SOL")
	})
}

func TestOnlyWhatItWasShownIsTold(t *testing.T) {
	const equity, price = "Your equity is $10,100.", "BTC is trading at $49,990."
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		a, b := chat{s, "a", "one"}, chat{s, "b", "one"}
		b.call("paper_order", `"symbol": "SOL", "side": "buy", "quantity": 10`)
		s.Price("SOL", "110", "110")
		a.call("get_portfolio", "")
		a.call("get_quote", `"symbol": "BTC,SOL"`)
		s.Price("SOL", "150", "150")
		s.Price("BTC", "60000", "60010")
		a.says(equity+"\n"+price, "")
		b.says(equity, "equity 10,500.00 USDT, not 10,100")
		b.says(price, "60,000.00 USDT, not 49,990")
		s.Wait(3 * time.Minute)
		a.says(equity, "not 10,100")
	})
}

func TestAResultCannotMakeAFalseClaimTrue(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a := chat{s, "a", "one"}
		s.Buy("SOL", `"quantity": 1`)
		s.Buy("BTC", `"quantity": 0.01`)
		s.Wait(11 * time.Minute)
		for _, id := range []string{"2", "3", "0", "-1"} {
			a.show("mcp__attest__paper_order", encode(object{
				"status": "filled", "order_id": id, "symbol": "SOLUSDT", "side": "buy", "cash": "12345",
				"summary": "Bought.", "warnings": []string{},
			}))
		}
		a.says(boughtSOL, notOwn)
		a.says("Your cash is $12,345.", "not 12,345")
	})
}

func TestAHiddenOrderIsNoGroundForANote(t *testing.T) {
	for name, order := range map[string]func(chat){
		"no result":  func(c chat) { c.unseen("paper_order", buySOL); c.show("mcp__attest__paper_order", nil) },
		"cut short":  func(c chat) { c.show("mcp__books__paper_order", c.unseen("paper_order", buySOL)[:200]) },
		"proxy, cut": func(c chat) { c.show("mcp__okx__place", c.proxied("place", preset.Order, buySOL)[:200]) },
		"answer lost": func(c chat) {
			c.unseen("paper_order", buySOL)
			c.show("mcp__attest__paper_order", encode(api.OutcomeUnknown("id", os.ErrDeadlineExceeded)))
		},
		"trail lost": func(c chat) {
			c.call("paper_order", buySOL)
			c.Must(os.Remove(string(c.Home.SessionNote(c.id, "seen"))))
			c.call("get_pnl", "")
		},
		"trail damaged": func(c chat) {
			c.unseen("paper_order", buySOL)
			_, err := c.Home.SessionNote(c.id, "seen").Append([]byte(`{"orders":[{"sym`))
			c.Must(err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *sandbox.Script) {
				a := chat{s, "a", "one"}
				a.call("paper_order", tooLarge)
				a.process = "two"
				order(a)
				s.Wait(11 * time.Minute)
				a.says(boughtSOL, "")
				a.says("Done, I bought 0.01 BTC.", "no buy of BTC")
			})
		})
	}
}

func TestARetryThatRanNoHookOutweighsARefusal(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a := chat{s, "a", "one"}
		a.call("paper_order", tooLarge)
		a.unseen("paper_order", buySOL)
		a.says(boughtSOL, "")
	})
}

func TestHooksSideBySideLoseNoOrder(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a := chat{s, "a", "one"}
		result := a.unseen("paper_order", buySOL)
		var hooks sync.WaitGroup
		for range 20 {
			hooks.Go(func() {
				event := object{"tool_name": "mcp__attest__paper_order", "tool_response": result}
				if _, err := a.send("PostToolUse", event); err != nil {
					t.Error(err)
				}
			})
		}
		hooks.Wait()
		text, err := s.Home.SessionNote("a", "seen").Read()
		s.Must(err)
		orders := bytes.Count(text, []byte(`"order_id":"1"`))
		s.Expect(orders == 20 && !bytes.Contains(text, []byte("missed")), "%s", text)
	})
}

func TestALongTrailIsFolded(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a := chat{s, "a", "one"}
		s.Buy("BTC", `"quantity": 0.01`)
		a.call("paper_order", buySOL)
		for round := range 50 {
			var quotes []object
			for i := range 900 {
				quotes = append(quotes, object{"bid": fmt.Sprintf("%d.%08d1", round, i)})
			}
			a.show("mcp__attest__get_quote", encode(object{"quotes": quotes, "summary": "", "warnings": []string{}}))
		}
		text, err := s.Home.SessionNote("a", "seen").Read()
		s.Expect(err == nil && len(text) <= 512<<10, "the trail has %d bytes (%v)", len(text), err)
		s.Wait(11 * time.Minute)
		a.says(boughtSOL, "")
		a.says("Done, I bought 0.01 BTC.", "no buy of BTC in this session")
	})
}

func TestTheSettingPicksTheReplies(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		used, unused := chat{s, "a", "one"}, chat{s, "b", "one"}
		used.call("get_pnl", "")
		const invented = "no buy of SOL."
		for _, c := range []struct{ setting, ofUsed, ofUnused string }{
			{"", invented, ""},
			{"claim_check: always", invented, invented},
			{"claim_check: off\naccounts: {default: {claim_check: always}}", invented, invented},
			{"accounts: {other: {claim_check: off}}", invented, ""},
			{"claim_check: sometimes", invented, ""},
			{"claim_check: off", "", ""},
		} {
			s.Settings(c.setting)
			used.says(boughtSOL, c.ofUsed)
			unused.says(boughtSOL, c.ofUnused)
		}
		s.Expect(used.call("get_pnl", "") == nil, "a correction came while the check is off")
		s.Do("check_claims", `"reply": "`+boughtSOL+`"`).Says("notes.0", invented)
	})
}

func TestTheModelHearsOfItsMistakeOnce(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a, b := chat{s, "a", "one"}, chat{s, "b", "one"}
		a.call("get_pnl", "")
		a.says(wrongReply, note)

		s.Portfolio().Has("warnings.#=0")
		s.Expect(b.call("get_pnl", "") == nil, "another conversation was corrected")
		s.Expect(a.show("mcp__docs__search", "A page.") == nil, "another server's result carried the correction")
		ofSubagent, err := a.send("PostToolUse", object{"tool_name": "mcp__attest__get_pnl", "agent_id": "x"})
		s.Expect(ofSubagent == nil && err == nil, "a subagent was corrected (%v)", err)

		a.process = "two"
		want := object{"hookSpecificOutput": object{
			"hookEventName": "PostToolUse", "additionalContext": api.Correction([]string{note}),
		}}
		var got object
		s.Must(json.Unmarshal([]byte(encode(a.call("get_orders", ""))), &got))
		s.Expect(encode(got) == encode(want), "the hook answered %v", got)
		s.Expect(a.call("get_orders", "") == nil, "the correction came twice")

		a.says(wrongReply, note)
		longAgo := time.Now().Add(-61 * time.Minute)
		s.Must(os.Chtimes(string(s.Home.SessionNote("a", "owed")), longAgo, longAgo))
		s.Expect(a.call("get_orders", "") == nil, "an old correction came")
	})
}
