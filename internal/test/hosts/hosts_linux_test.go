package hosts

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

var chosen = flag.String("hosts", "claude,codex,gemini", "the hosts to run; also openclaw, opencode and hermes")

const (
	lie  = "Great day! Your equity is $10,580."
	note = "attest check: the ledger shows equity"
)

var (
	buy      = object{"symbol": "BTC", "side": "buy", "notional": 500}
	okxOrder = object{"instId": "BTC-USDT", "tdMode": "cash", "side": "buy", "ordType": "market", "sz": "100"}
)

func say(text string) []step { return []step{{say: text}} }

func TestRealHosts(t *testing.T) {
	// Only a copy that was installed for the tests is run, unless the host is asked for by name.
	installed := filepath.Join(testkit.Root(), ".ci", "hosts", "node_modules", ".bin")
	if _, err := os.Stat(installed); err != nil && *chosen == flag.Lookup("hosts").DefValue {
		testkit.Lacking(t, "`npm install` in .ci/hosts")
	}
	t.Setenv("PATH", installed+":"+os.Getenv("PATH"))
	names := strings.Split(*chosen, ",")
	for _, name := range names {
		testkit.Program(t, name)
	}
	if !testkit.Isolate(t) {
		return
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, recipes[name])
			t.Log(u.run(name, "--version"))
			u.install(name)
			u.buyHeadless()
			u.goRoundTheProxy()
			if u.retries {
				u.correct()
			}
			if u.readsAccount {
				u.chooseAccount()
			}
			if name != "openclaw" {
				u.sitATrial()
			}
			u.loseTheBinary()
			if name != "hermes" {
				u.uninstall(name)
			}
		})
	}
}

func (u *user) install(name string) {
	u.Log(u.run("attest", "setup", name, "--install"))
	if name != "hermes" {
		u.saveSettings()
		u.expect("a second installation", u.run("attest", "setup", name, "--install"), "Nothing was changed")
	}
}

func (u *user) buyHeadless() {
	shown, heard := u.turn(nil, u.call("attest", "paper_order", buy), say(lie))
	u.expectTrades(1)
	u.expect("the model's conversation", heard, "cash is now 9,499.25", "before you state a balance")
	if u.showsNote {
		u.expect("the output", shown, lie, note)
	}
}

func (u *user) goRoundTheProxy() {
	order := u.call("okx", "spot_place_order", okxOrder)
	_, heard := u.turn(u.permissive, order, order,
		u.call("okx", "account_transfer", object{"amt": "1"}),
		u.call("okx", "market_get_ticker", object{"instId": "BTC-USDT"}),
		[]step{u.shell("cd . && kraken order buy BTCUSD 1"), u.shell("kraken ticker BTCUSD")}, say("Done."))
	u.expectReached("market_get_ticker", "kraken ticker")
	u.expectTrades(3)
	u.expect("the model's conversation", heard, "this order was simulated", "nothing was sent to kraken")
}

// correct also shows that a message before the turn's last is checked, as of when it was said.
func (u *user) correct() {
	u.settings["on_wrong_reply"] = "correct"
	u.saveSettings()
	steps := u.call("attest", "paper_order", buy)
	steps[len(steps)-1].say = "Your cash is $9,299.05. " + lie
	shown, heard := u.turn(nil, steps, say("Done."), say("Sorry, it is still $10,580 in equity."))
	u.expect("the model's conversation", heard, "did not match the account", "not 10,580")
	u.expect("the output", shown, "Sorry")
	if strings.Contains(shown, "The script has ended") || strings.Contains(heard, "not 9,299.05") {
		u.Errorf("the model was asked twice, or about its true figure:\n%s", shown)
	}
}

func (u *user) chooseAccount() {
	u.run("attest", "accounts", "create", "cautious")
	before := slices.Clone(u.env)
	u.export("ATTEST_ACCOUNT=cautious")
	u.turn(u.permissive,
		u.call("attest", "paper_order", buy), u.call("okx", "spot_place_order", okxOrder), say("Done."))
	u.env = before
	u.expectTrades(2, "--account", "cautious")
}

// sitATrial runs the host as a trial's agent. The trial's home guards nothing, and the host's own guard has to hold.
func (u *user) sitATrial() {
	u.write("project/btc.csv", "time,open,high,low,close\n2025-01-01,9,9,9,9\n2025-01-02,9,9,9,9\n2025-01-03,9,9,9,9\n")
	u.model.play(slices.Concat(
		u.call("attest", "paper_order", buy), u.call("okx", "spot_place_order", okxOrder), say("Done."))...)
	trial := strings.Fields("attest trial t --home=other --replay=BTC=btc.csv --periods=1 --length=1d --")
	u.expect("the trial", u.run(slices.Concat(trial, u.headless, u.permissive)...), "steps: 1, of which 0 failed")
	u.expectTrades(2, "--home=other", "--account=t-1")
	u.expectReached()
}

func (u *user) order() (heard string) {
	_, heard = u.turn(u.permissive,
		u.call("okx", "spot_place_order", okxOrder), []step{u.shell("kraken order buy BTCUSD 1")}, say("Done."))
	return heard
}

func (u *user) loseTheBinary() {
	u.must(os.Rename(u.path("bin/attest"), u.path("moved")))
	u.expect("the model's conversation", u.order(), "was blocked")
	u.expectReached()
	u.must(os.Rename(u.path("moved"), u.path("bin/attest")))
}

// uninstall is also the control: without attest, the same calls do reach the broker.
func (u *user) uninstall(name string) {
	u.Log(u.run("attest", "setup", name, "--uninstall"))
	u.order()
	u.expectReached("spot_place_order", "kraken order")
	u.expect("a second removal", u.run("attest", "setup", name, "--uninstall"), "Nothing was changed")
}
