//go:build unix

package dashboard_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"attest/internal/market/markettest"
	"attest/internal/test/testkit"
)

func run(t *testing.T, home *testkit.Home, args ...string) string {
	t.Helper()
	exit := home.Run(args...)
	if exit.Code != 0 {
		t.Fatalf("%v: %+v", args, exit)
	}
	return exit.Stdout
}

func save(t *testing.T, home *testkit.Home, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(path, []byte("an older page"), 0o600))
	run(t, home, append([]string{"report", "--html", path}, flags...)...)
	page, err := os.ReadFile(path)
	must(t, err)
	return string(page)
}

func TestTheSavedPeriodFollowsTheFlagsAndAReplaysClock(t *testing.T) {
	t.Parallel()
	home, file := testkit.NewUnpacedHome(t), filepath.Join(t.TempDir(), "candles.csv")
	rows := []string{"time,open,high,low,close,volume"}
	for day := 1; day <= 20; day++ {
		rows = append(rows, fmt.Sprintf("2020-01-%02d,100,101,99,100,5", day))
	}
	must(t, os.WriteFile(file, []byte(strings.Join(rows, "\n")), 0o600))
	run(t, home, "accounts", "create", "past", "--replay", "BTC="+file)
	run(t, home, "advance", "10d", "--account", "past")
	for flags, days := range map[string][2]int{
		"": {2, 12}, "--from 2020-01-09": {9, 12}, "--from 2020-01-04 --to 2020-01-06": {4, 6},
	} {
		expectText(t, save(t, home, strings.Fields("--account past "+flags)...), []string{
			fmt.Sprintf(`"from":"2020-01-%02dT00:00:00Z","to":"2020-01-%02dT00:00:00Z"`, days[0], days[1]),
			fmt.Sprintf(`"whole_run":%t`, flags == ""), `"account":"past"`,
		}, []string{file, `"made":"2020`})
	}
}

func TestAPageSavedThroughAServerNamesNothingOfEitherMachine(t *testing.T) {
	t.Parallel()
	home := testkit.NewUnpacedHome(t, "accounts:", "  neighbour:", "    fee_bps: 1", "secret_typo: 1")
	run(t, home, "accounts", "create", "neighbour")
	run(t, home, "buy", "SOL", "--usd", "500", "--note", "a note on the server")
	token := strings.TrimSpace(run(t, home, "tokens", "create", "--role", "viewer"))
	server := home.Command("serve", "--listen", "127.0.0.1:0")
	log, err := server.StderrPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // The test's end has killed it.
	var started struct{ URL string }
	for lines := bufio.NewScanner(log); started.URL == "" && lines.Scan(); {
		must(t, json.Unmarshal(lines.Bytes(), &started))
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	client := testkit.NewUnpacedHome(t, "server_url: "+started.URL, "server_token: "+token)

	private := []string{"127.0.0.1", token, home.Path, client.Path, "neighbour", "secret_typo"}
	expectText(t, save(t, client), []string{"a note on the server", "not priced by the exchange's own host"}, private)
	home.Exchange.SetFault(markettest.Reply(502, `{"code": -1, "msg": "no route to 127.0.0.1"}`))
	expectText(t, run(t, client, "report"), []string{"no route to"}, nil)
	expectText(t, save(t, client), []string{"SOL has no live price."}, private)
}

func TestAPageThatCannotBeSavedChangesNothing(t *testing.T) {
	t.Parallel()
	home, other, folder := testkit.NewUnpacedHome(t), testkit.NewUnpacedHome(t), t.TempDir()
	run(t, home, "buy", "SOL", "--usd", "500")
	page, link, pipe := filepath.Join(folder, "a.html"), filepath.Join(folder, "b.html"), filepath.Join(folder, "pipe")
	ledger := filepath.Join(home.Path, "attest.db")
	must(t, os.WriteFile(page, []byte("an older page"), 0o600))
	must(t, os.Symlink(ledger, link))
	must(t, syscall.Mkfifo(pipe, 0o600))
	nextYear := time.Now().AddDate(1, 0, 0).Format(time.DateOnly)
	for _, c := range []struct {
		file, flags string
		code        int
		says        string
	}{
		{page, "--all", 2, "does not go with --all"},
		{page, "--json", 2, "does not go with --json"},
		{page, "--account typo", 1, "typo"},
		{page, "--from " + nextYear, 1, "lies outside"},
		{"--all", "", 2, "name of a file"},
		{"", "", 2, "is empty"},
		{folder, "", 2, "is a folder"},
		{pipe, "", 2, "not an ordinary file"},
		{filepath.Join(folder, "missing", "a.html"), "", 2, "no folder"},
		{filepath.Join(page, "a.html"), "", 3, "cannot write"},
		{ledger, "", 2, "overwrite a ledger"},
		{ledger + "-wal", "", 2, "overwrite a ledger"},
		{link, "", 2, "overwrite a ledger"},
		{filepath.Join(home.Path, "config.yaml"), "", 2, "overwrite a ledger"},
		{filepath.Join(other.Path, "attest.db"), "", 2, "overwrite a ledger"},
	} {
		exit := home.Run(append([]string{"report", "--html", c.file}, strings.Fields(c.flags)...)...)
		if exit.Code != c.code || !strings.Contains(exit.Stderr, c.says) {
			t.Errorf("--html %s %s: %+v", c.file, c.flags, exit)
		}
	}
	kept, err := os.ReadFile(page)
	must(t, err)
	if left, _ := os.ReadDir(folder); string(kept) != "an older page" || len(left) != 3 {
		t.Errorf("the page is now %.40q, among %v", kept, left)
	}
	run(t, home, "verify")
}
