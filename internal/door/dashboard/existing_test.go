//go:build unix

package dashboard_test

import (
	"bufio"
	"database/sql"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"attest/internal/test/testkit"
)

// addressOfCommand starts a command that serves until the test ends, and returns the address that it prints.
func addressOfCommand(t *testing.T, home *testkit.Home, args ...string) string {
	t.Helper()
	command := home.Command(append(args, "--listen", "127.0.0.1:0")...)
	output, err := command.StdoutPipe()
	must(t, err)
	command.Stderr = command.Stdout
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // The test's end has killed it.
	first, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	return regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(first)
}

func TestLookingAtANewHomeOpensNoAccount(t *testing.T) {
	t.Parallel()
	b, home := browser{t, openWindow(t)}, testkit.NewHome(t)
	token := strings.TrimSpace(run(t, home, "tokens", "create", "--role", "owner"))
	served, local := addressOfCommand(t, home, "serve"), addressOfCommand(t, home, "dashboard")
	pages := []string{served, local, addressOfCommand(t, home, "dashboard", "--account", "default")}
	const explained = "/no account/i.test(document.body.innerText)"
	b.do(chromedp.Navigate(served))
	b.pasteToken(token)
	b.holds(explained)
	for _, page := range pages {
		for _, query := range []string{"/", "/?account=default&last=7d", "/api/overview", "/api/report"} {
			b.do(chromedp.Navigate(page + query))
			b.holds(explained)
		}
	}
	if listed := run(t, home, "accounts", "--json"); !strings.Contains(listed, `"accounts": []`) {
		t.Fatalf("looking opened an account: %s", listed)
	}

	run(t, home, "accounts", "create", "alice")
	for _, page := range []string{served, local} {
		b.do(chromedp.Navigate(page + "/mistyped"))
		b.press("a", kb.Enter)
		b.shows("identity", "alice")
	}
	run(t, home, "buy", "SOL", "1")
	for _, page := range pages {
		b.do(chromedp.Navigate(page))
		b.shows("identity", "default")
	}
}

func TestTheCommandShowsADamagedAccountAndRefusesAMissingOne(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	run(t, home, "accounts", "create", "alice")
	if exit := home.Run("dashboard", "--account", "bob", "--listen", "127.0.0.1:0"); exit.Code != 1 {
		t.Errorf("with a missing account: %+v", exit)
	}
	db, err := sql.Open("sqlite", filepath.Join(home.Path, "attest.db"))
	must(t, err)
	defer db.Close()
	_, err = db.Exec(`UPDATE accounts SET state = '{'`)
	must(t, err)
	address := addressOfCommand(t, home, "dashboard", "--account", "alice")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address+"/api/verify", nil)
	must(t, err)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	expectText(t, string(body), []string{"Verification failed", "they cannot be read"}, nil)
}
