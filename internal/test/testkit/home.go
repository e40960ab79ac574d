package testkit

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/market/alpaca"
	"attest/internal/market/exchanges"
	"attest/internal/market/markettest"
)

// A Home is a temporary home folder whose sources are all one exchange on
// loopback. attest paces its requests there as it would a real exchange's.
type Home struct {
	Path     string
	Exchange *markettest.Exchange

	t   testing.TB
	url string
}

// NewHome returns a home with the given lines in its config.yaml. Its exchange
// has BTC at 49,990 / 50,000 and SOL at 100, as pairs and as perpetuals.
func NewHome(t testing.TB, settings ...string) *Home {
	t.Helper()
	return newHome(t, pacedHost, settings)
}

// NewUnpacedHome is NewHome for a test that makes more requests than any exchange would take.
func NewUnpacedHome(t testing.TB, settings ...string) *Home {
	t.Helper()
	return newHome(t, loopbackHost, settings)
}

// Go dials the unspecified address as this machine, but attest exempts only a loopback address from pacing.
const pacedHost, loopbackHost = "0.0.0.0", "127.0.0.1"

func newHome(t testing.TB, host string, settings []string) *Home {
	t.Helper()
	h := &Home{Path: filepath.Join(t.TempDir(), "home"), Exchange: markettest.Start(t), t: t}
	if err := os.Mkdir(h.Path, 0o700); err != nil {
		t.Fatal(err)
	}
	h.url = strings.Replace(h.Exchange.URL, loopbackHost, host, 1)
	h.Exchange.Set("BTC", "49990", "50000")
	h.Exchange.Set("SOL", "100", "100")
	h.Exchange.SetPerp("BTC", markettest.Perp{Bid: "49990", Ask: "50000", Mark: "49995"})
	h.Exchange.SetPerp("SOL", markettest.Perp{Bid: "100", Ask: "100", Mark: "100", ContractSize: "1"})
	h.Configure(settings...)
	return h
}

// Configure replaces config.yaml with the given lines, followed by the URLs.
// Unless they say otherwise the quote cache is off, so a new price shows at once.
func (h *Home) Configure(settings ...string) {
	h.t.Helper()
	text := strings.Join(settings, "\n") + "\n"
	names := slices.Concat(exchanges.Names(), exchanges.PerpNames(), []string{alpaca.Name})
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if !strings.Contains(text, name+"_url:") {
			text += name + "_url: " + h.url + "\n"
		}
	}
	if !strings.Contains(text, "quote_cache_seconds") {
		text += "quote_cache_seconds: 0\n"
	}
	path := filepath.Join(h.Path, "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		h.t.Fatal(err)
	}
	// A file that is dated back is known to be finished, so the next call need not wait.
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)); err != nil {
		h.t.Fatal(err)
	}
}

// Command returns a run of the Binary on this home, not yet started. It is
// killed if it outlives the test.
func (h *Home) Command(args ...string) *exec.Cmd {
	h.t.Helper()
	command := exec.CommandContext(h.t.Context(), Binary(h.t), args...)
	command.Env = append(os.Environ(), "ATTEST_HOME="+h.Path, "ATTEST_ACCOUNT=")
	return command
}

// An Exit is how a run of the Binary ended.
type Exit struct {
	Code           int
	Stdout, Stderr string
}

// Run runs the Binary on this home, with nothing on standard input, and waits for its end.
func (h *Home) Run(args ...string) Exit {
	h.t.Helper()
	var stdout, stderr strings.Builder
	command := h.Command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		h.t.Errorf("attest %s: %v", strings.Join(args, " "), err)
	}
	return Exit{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
