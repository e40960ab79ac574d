package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/api"
	"attest/internal/test/testkit"
)

// behind makes another program start a command.
func behind(t *testing.T, command *exec.Cmd, words ...string) *exec.Cmd {
	command.Path, command.Args = testkit.Program(t, words[0]), slices.Concat(words, command.Args)
	return command
}

// ordinary makes a command obey the permissions of files, even under root.
func ordinary(t *testing.T, command *exec.Cmd) *exec.Cmd {
	if os.Geteuid() != 0 {
		return command
	}
	return behind(t, command, "setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
}

func expectOutput(t *testing.T, command *exec.Cmd, code int, want string) {
	t.Helper()
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code || !strings.Contains(string(output), want) {
		t.Errorf("%v: %v, want %d and %q in\n%s", command.Args, command.ProcessState, code, want, output)
	}
}

func setMode(t *testing.T, path string, mode os.FileMode) {
	must(t, os.Chmod(path, mode))
	t.Cleanup(func() { _ = os.Chmod(path, 0o700) })
}

func expectNoFile(t *testing.T, home *testkit.Home, pattern string) {
	t.Helper()
	if left, _ := filepath.Glob(filepath.Join(home.Path, pattern)); left != nil {
		t.Errorf("it left %v", left)
	}
}

func TestAReadOnlyLedgerIsReadAndNamed(t *testing.T) {
	t.Parallel()
	for name, readOnly := range map[string]string{"folder": "", "file": "attest.db"} {
		t.Run(name, func(t *testing.T) {
			home := withFirstLedger(t, testkit.NewHome(t))
			home.Exchange.Set("SOL", "80", "80") // An open order would fill.
			readOnly = filepath.Join(home.Path, readOnly)
			setMode(t, readOnly, 0o500)
			for args, want := range map[string]string{
				"verify": "15 entries", "export": "breakout", "export --format journal": `{"entries":15,`,
				"accounts": "history", "orders": "is read-only", "status": "4,499.25", "report": "5,000.00",
			} {
				expectOutput(t, ordinary(t, home.Command(strings.Fields(args)...)), 0, want)
			}
			for args, code := range map[string]int{"buy SOL 1": 3, "accounts create new": 3, "doctor": 1} {
				expectOutput(t, ordinary(t, home.Command(strings.Fields(args)...)), code, readOnly+" is read-only")
			}
			expectNoFile(t, home, "attest.db-*")
		})
	}
}

func TestDoctorNamesAHomeThatCannotBeMade(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	setMode(t, home.Path, 0o500)
	expectOutput(t, ordinary(t, home.Command("doctor")), 1, home.Path+" is read-only")
}

func TestAServerWritesAgainOnceItMay(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	home.Run("status")
	setMode(t, home.Path, 0o500)
	h := &host{t: t, transport: &mcp.CommandTransport{Command: ordinary(t, home.Command("mcp"))}}
	must(t, h.connect(""))
	defer h.session.Close()
	order := api.Args{"symbol": "SOL", "side": "buy", "quantity": 1}
	if a, _ := h.order(order); a.Status == "filled" {
		t.Fatalf("in a read-only folder: %+v", a)
	}
	setMode(t, home.Path, 0o700)
	if a, err := h.order(order); a.Status != "filled" {
		t.Errorf("%+v, %v", a, err)
	}
}

// onSmallDisk runs a command on a copy of its home, on a disk of its own that a script has prepared.
func onSmallDisk(t *testing.T, command *exec.Cmd, script string) *exec.Cmd {
	private := []string{"unshare", "--user", "--map-root-user", "--mount"}
	if exec.Command(private[0], append(private[1:], "true")...).Run() != nil {
		testkit.Lacking(t, "unshare, and the right to make a user namespace")
	}
	const mount = `set -e; cd "$ATTEST_HOME"; mount -t tmpfs -o size=2m,mode=700 disk "$PWD"; cp ./* "$PWD"; cd "$PWD"`
	return behind(t, command, append(private, "sh", "-c", mount+"; "+script+`; exec "$@"`, "sh")...)
}

func TestAFullOrReadOnlyDiskIsReadAndNamed(t *testing.T) {
	t.Parallel()
	const fill = "cat /dev/zero > filler 2> /dev/null || true"
	for name, c := range map[string]struct{ script, want string }{
		"full":                  {fill, "is full"},
		"with room for no more": {fill + "; truncate -s -32K filler", "is full"},
		"read-only":             {`mount -o remount,bind,ro "$PWD"`, "read-only file system"},
	} {
		t.Run(name, func(t *testing.T) {
			home := withFirstLedger(t, testkit.NewHome(t))
			expectOutput(t, onSmallDisk(t, home.Command("buy", "SOL", "1"), c.script), 3, c.want)
			expectOutput(t, onSmallDisk(t, home.Command("doctor"), c.script), 1, c.want)
			expectOutput(t, onSmallDisk(t, home.Command("export"), c.script), 0, "breakout")
			expectOutput(t, onSmallDisk(t, home.Command("status"), c.script), 0, "4,499.25")
		})
	}
}

func TestAReaderKeepsUpWithAUserWhoMayWrite(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		testkit.Lacking(t, "root, to write where the reader cannot")
	}
	const orders = 40
	home, filled := testkit.NewHome(t), make(chan int, orders)
	home.Run("status")
	setMode(t, home.Path, 0o500)
	setMode(t, filepath.Join(home.Path, "attest.db"), 0o400)
	go func() {
		defer close(filled)
		for n := 1; n <= orders; n++ {
			if exit := home.Run("buy", "SOL", "0.01", "--id", fmt.Sprint(n)); exit.Code != 0 {
				t.Errorf("%+v", exit)
			}
			filled <- n
		}
	}()
	for acknowledged := range filled {
		output, err := ordinary(t, home.Command("verify", "--json")).CombinedOutput()
		var verified struct{ Fills int }
		if err != nil || json.Unmarshal(output, &verified) != nil || verified.Fills < acknowledged {
			t.Errorf("after %d fills: %v\n%s", acknowledged, err, output)
		}
	}
}

func TestAKilledImportLeavesNoFile(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	must(t, os.WriteFile(filepath.Join(home.Path, "import-123.tmp"), []byte("of the first release"), 0o600))
	command := home.Command("import", "-")
	input, err := command.StdinPipe()
	must(t, err)
	must(t, command.Start())
	// This is more than a pipe holds, so the import is under way once it has been written.
	_, err = io.WriteString(input, strings.Repeat("\n", 2<<20))
	must(t, err)
	must(t, command.Process.Kill())
	_ = command.Wait()
	expectNoFile(t, home, "*.tmp")
}
