package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"attest/internal/test/testkit"
)

// TestTheFirstReleaseAsAPeer runs the scripts of testdata/first_release, with more commands:
//
//	old CODE ARG...  is exits for attest 1.0.0
//	stored FILE      writes down all that the ledger's database holds
//	serve FILE       starts today's server, and makes $CLIENT a home with the token in that file
//	call TOOL JSON   calls a tool of the first release's MCP server, in that home
func TestTheFirstReleaseAsAPeer(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("needs a pseudo-terminal")
	}
	first := testkit.FirstRelease(t)
	run := func(t *testing.T, database *testkit.Postgres, files ...string) {
		params := scriptParams(t, func() *testkit.Home {
			settings := []string{"dedupe_window_seconds: 3600"}
			if database != nil {
				settings = append(settings, "database_url: "+database.URL)
			}
			return testkit.NewUnpacedHome(t, settings...)
		})
		params.Cmds["old"] = exits(first)
		params.Cmds["stored"] = func(ts *testscript.TestScript, _ bool, args []string) {
			var content string
			if database != nil {
				content = database.Dump()
			} else {
				content = ts.ReadFile(filepath.Join(homeOf(ts).Path, "attest.db"))
			}
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o600))
		}
		params.Cmds["call"] = func(ts *testscript.TestScript, _ bool, args []string) {
			server := exec.Command(first, "mcp", "--home", ts.Getenv("CLIENT"))
			server.Env = []string{"ATTEST_ACCOUNT=" + ts.Getenv("ATTEST_ACCOUNT")}
			fmt.Fprintln(ts.Stdout(), callServer(t, server, args[0], json.RawMessage(args[1])))
		}
		params.Cmds["serve"] = func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Setenv("CLIENT", clientHome(t, startServing(t, homeOf(ts)).url, ts.ReadFile(args[0])).Path)
		}
		for _, name := range files {
			params.Files = append(params.Files, "testdata/first_release/"+name+".txtar")
		}
		testscript.Run(t, params)
	}
	t.Run("SQLite", func(t *testing.T) { run(t, nil, "ledger", "exports", "client", "client_markets") })
	t.Run("PostgreSQL", func(t *testing.T) { run(t, testkit.StartPostgres(t), "ledger") })
}
