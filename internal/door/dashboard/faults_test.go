package dashboard_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync/atomic"
	"testing"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/dashboard"
)

func TestThePageGetsOverAFault(t *testing.T) {
	t.Parallel()
	tab := openWindow(t)
	for name, scenario := range map[string]func(browser, *sandbox.Script){
		"one damaged account": oneDamagedAccount, "a list that fails": listThatFails,
		"a slow ranking": slowRanking, "a ranking that fails": rankingThatFails,
	} {
		t.Run(name, func(t *testing.T) {
			b := browser{t, tab}
			b.withCandles(func(s *sandbox.Script) {
				for _, name := range []string{"alice", "bob"} {
					s.Do("create_account", `"name": "`+name+`"`)
					s.Who.Account = name
					s.Buy("SOL", `"notional": 1000`).Filled("")
				}
				s.Who.Account = ""
				anHourAt(s, "110")
				scenario(b, s)
			})
		})
	}
}

func (b browser) editLedger(s *sandbox.Script, statement string) {
	db, err := sql.Open("sqlite", s.Home.Ledger())
	must(b.T, err)
	defer db.Close()
	_, err = db.Exec(statement)
	must(b.T, err)
}

func oneDamagedAccount(b browser, s *sandbox.Script) {
	b.editLedger(s, `UPDATE accounts SET state = json_set(state, '$.cash', '99000') WHERE name = 'alice'`)
	defer b.visitAsOwner(s, "")()
	b.shows("identity", "bob")
	b.shows("seal", "Books verified")
	b.shows("leaders", "2 accounts", "1 cannot be read", "bob +1.00%")
	b.click("#switcher summary")
	b.shows("accounts", "Its books cannot be read")
	b.click("#accounts a[href$=alice]")
	b.shows("seal", "Verification failed")
	b.shows("identity", "alice")
	b.shows("leaders", "bob +1.00%")

	b.editLedger(s, `UPDATE accounts SET state = '{'`)
	defer b.visitAsOwner(s, "")()
	b.shows("seal", "Verification failed")
	s.Do("list_accounts", "").Has("accounts.#=0 unreadable.#=2 unreadable.0=alice warnings.#=2")
	s.Do("report_all", `"match": "b*"`).Has("live_accounts.#=0 warnings.#=1")
}

// A failing caller cannot carry out one operation until it is mended.
type failing struct {
	api.Caller
	operation string
	mended    atomic.Bool
}

func (f *failing) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	if request.Operation == f.operation && !f.mended.Load() {
		return nil, errors.New("the ledger is locked")
	}
	return f.Caller.Call(ctx, request)
}

func listThatFails(b browser, s *sandbox.Script) {
	caller := &failing{Caller: s, operation: "list_accounts"}
	defer b.visit(newFront(caller, dashboard.Options{}), "")()
	b.shows("notices", "the ledger is locked")
	b.holds(`fetch("api/overview").then(({status}) => window.answered = status) && window.answered === 500`)

	caller.mended.Store(true)
	b.comeBack()
	b.shows("identity", "alice")
	s.Do("list_accounts", "").Has("accounts.#=2")
}

func rankingThatFails(b browser, s *sandbox.Script) {
	defer b.visit(newFront(&failing{Caller: s, operation: "report_all"}, dashboard.Options{}), "")()
	b.shows("notices", "the ledger is locked")
	b.shows("leaders", "2 accounts")
	b.mentions("Comparing", 0)
}

func slowRanking(b browser, s *sandbox.Script) {
	const aMinutePasses = `(Date.now = ((now) => () => now() + 60_000)(Date.now))`
	f := newFront(s, dashboard.Options{})
	release := f.hold("/api/ranking")
	defer b.visit(f, "")()
	b.shows("leaders", "Comparing")
	b.holds(aMinutePasses)
	release()
	b.shows("leaders", "alice +1.00%")

	anHourAt(s, "120")
	b.holds(aMinutePasses)
	b.comeBack()
	b.shows("leaders", "alice +2.00%")
}
