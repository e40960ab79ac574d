package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"attest/internal/test/testkit"
)

// duringSave runs a command while a file is empty. The file is whole again a moment after the command has started.
func duringSave(t *testing.T, path string, command func()) {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	must(t, os.Truncate(path, 0))
	var saving sync.WaitGroup
	defer saving.Wait()
	saving.Go(func() {
		time.Sleep(400 * time.Millisecond)
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Error(err)
		}
	})
	command()
}

func configOf(home *testkit.Home) string { return filepath.Join(home.Path, "config.yaml") }

func TestASaveLiftsNoLimit(t *testing.T) {
	t.Parallel()
	// The account is a replay, so that not even the default settings would lead to an exchange.
	home := testkit.NewHome(t, "max_order_notional: 1")
	expectExit(t, home.Run("accounts", "create", "past", "--replay", "SOL="+saved(t, candles(60, "5"))), 0, "Opened")
	duringSave(t, configOf(home), func() {
		expectExit(t, home.Run("buy", "SOL", "1", "--account", "past", "--json"), 1, "order_too_large")
	})
}

func TestASaveSendsNoCallToAnotherLedger(t *testing.T) {
	t.Parallel()
	server := testkit.NewHome(t, "starting_balance: 777")
	client := clientHome(t, startServing(t, server).url, newToken(t, server, "agent"))
	duringSave(t, configOf(client), func() { expectExit(t, client.Run("status"), 0, "cash: 777.00") })
	if _, err := os.Stat(filepath.Join(client.Path, "attest.db")); err == nil {
		t.Error("the client has opened a ledger of its own")
	}
}

func TestASaveOfAPresetIsWaitedOut(t *testing.T) {
	t.Parallel()
	preset := saved(t, "pass: [ticker]")
	home := testkit.NewHome(t, "intercept_servers: {broker: '"+preset+"'}")
	const request = `{"protocol": 1, "kind": "guard", "tool": "mcp__broker__ticker"}`
	duringSave(t, preset, func() {
		if got := feed(home, request, "hermes"); !strings.Contains(got, `"pass":true`) {
			t.Errorf("the listed read gets %s", got)
		}
	})
}
