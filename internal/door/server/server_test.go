package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/api"
)

func TestTheLogHasNoSecret(t *testing.T) {
	s := onLoopback(t)
	owner := s.token(api.Owner, "alice")
	var made api.NewToken
	must(t, json.Unmarshal([]byte(s.send("POST /v1/create_token", owner.Secret, `{"role": "agent"}`).text), &made))
	s.send("POST /sign-in", "", "token="+made.Secret)
	s.send("GET /", "", "", "Cookie", s.cookie(made.Secret))
	s.send("POST /v1/paper_order", made.Secret, `{"symbol": "SOL", "side": "buy", "quantity": 1, "note": "private"}`)
	for _, token := range []string{"", owner.Secret, owner.Secret + "typo"} {
		s.send("GET /v1/"+made.Secret+"?token="+made.Secret, token, "")
	}
	must(t, s.stop())

	log := s.log.String()
	for line := range strings.Lines(log) {
		if !json.Valid([]byte(line)) || strings.Contains(line, api.TokenMark) || strings.Contains(line, "private") {
			t.Errorf("it logged %s", line)
		}
	}
	want := fmt.Sprintf(`"path":"/v1/paper_order","token_id":%q,"account":"alice"`, made.ID)
	if !strings.Contains(log, want) {
		t.Errorf("%s is not in\n%s", want, log)
	}
}

func TestALostLedgerIsExplainedOnlyInTheLog(t *testing.T) {
	s := onLoopback(t)
	token := s.agent("alice")
	s.send("GET /healthz", "", "").expect(http.StatusOK, `{"status":"ok"}`)
	must(t, s.Configure("database_url: postgres://attest:hunter2@/ledger?host="+os.DevNull))
	s.send("GET /healthz", "", "").expect(http.StatusServiceUnavailable, `{"status":"unavailable"}`)
	s.send("POST /v1/get_pnl", token, "").
		expect(http.StatusServiceUnavailable, "the server cannot reach its ledger; try again shortly")
	must(t, s.stop())
	if log := s.log.String(); !strings.Contains(log, "database_url") || strings.Contains(log, "hunter2") {
		t.Errorf("it logged %s", log)
	}
}

func TestStoppingLetsAnOrderFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, listener := inMemory(t, generousRate)
		connection := listener.dial()
		defer connection.Close()
		fmt.Fprintf(connection, "POST /v1/paper_order HTTP/1.1\r\nHost: localhost\r\n"+
			"Authorization: Bearer %s\r\nContent-Length: %d\r\n\r\n",
			s.agent("alice"), len(buySOL))
		synctest.Wait()
		s.interrupt()
		time.Sleep(3 * time.Second)
		fmt.Fprint(connection, buySOL)
		if answer, err := io.ReadAll(connection); !strings.Contains(string(answer), `"status":"filled"`) {
			t.Errorf("got %s (%v)", answer, err)
		}
	})
}

func TestRestingOrdersSettleWithNobodyCalling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := inMemory(t, generousRate)
		books, err := s.Service.Ledger(t.Context())
		must(t, err)
		expectWaiting := func(want ...string) {
			t.Helper()
			time.Sleep(5 * time.Second)
			synctest.Wait()
			accounts, err := books.Accounts(t.Context())
			var got []string
			for _, a := range accounts {
				if len(a.State.Open) > 0 {
					got = append(got, a.Name)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("orders are open for %v (%v), want %v", got, err, want)
			}
		}
		for name, limit := range map[string]int{"alice": 90, "bob": 80} {
			asOwner[api.Order](s, name, "paper_order", api.Args{
				"symbol": "SOL", "side": "buy", "quantity": 1, "limit_price": limit, "time_in_force": "gtc",
			})
		}
		expectWaiting("alice", "bob")
		s.Price("SOL", "85", "85")
		expectWaiting("bob")
		s.Price("SOL", "100", "100")
		s.send("POST /v1/get_orders", s.agent("alice"), "").expect(http.StatusOK, `"price":"90"`)
	})
}

func TestTheOpenAPIDocumentFollowsTheAccountsMarket(t *testing.T) {
	s := onLoopback(t)
	asOwner[api.Done](s, "", "create_account", api.Args{"name": "desk", "market": "perps"})
	for account, isPerps := range map[string]bool{"alice": false, "desk": true} {
		text := s.send("GET /openapi.json", s.agent(account), "").expect(http.StatusOK, "paper_order").text
		if strings.Contains(text, `"reduce_only"`) != isPerps {
			t.Errorf("%s is offered %s", account, text)
		}
	}
}

func TestTheOpenAPIDocumentFollowsTheTable(t *testing.T) {
	s := onLoopback(t)
	s.send("GET /openapi.json", "", "").expect(http.StatusUnauthorized, "")
	text := s.send("GET /openapi.json", s.agent("alice"), "").expect(http.StatusOK, `"openapi":"3.1.0"`).text
	var document struct {
		Components map[string]map[string]any
		Paths      map[string]struct {
			Post struct {
				OperationID string
				Tags        []string
				RequestBody struct {
					Content map[string]struct{ Schema api.Schema }
				}
			}
		}
	}
	must(t, json.Unmarshal([]byte(text), &document))
	if len(document.Paths) != len(api.Table()) {
		t.Errorf("the paths are %v", slices.Collect(maps.Keys(document.Paths)))
	}
	for _, op := range api.Table() {
		post := document.Paths["/v1/"+op.Name].Post
		schema := post.RequestBody.Content["application/json"].Schema
		tagged := slices.Equal(post.Tags, []string{op.Role.String()})
		if post.OperationID != op.Name || !tagged || len(schema.Properties) != len(op.Params) {
			t.Errorf("%s is described as %+v", op.Name, post)
		}
	}
	for _, reference := range regexp.MustCompile(`"#/components/(\w+)/(\w+)"`).FindAllStringSubmatch(text, -1) {
		if document.Components[reference[1]][reference[2]] == nil {
			t.Errorf("%s leads nowhere", reference[0])
		}
	}
}
