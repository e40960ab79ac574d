package proxy

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"attest/internal/test/testkit"
)

func TestAProxyThatCannotStartSaysWhy(t *testing.T) {
	home := testkit.NewHome(t)
	broken := filepath.Join(t.TempDir(), "mine.yaml")
	must(t, os.WriteFile(broken, []byte("pass: [a]\npas: [b]"), 0o600))
	broker, logPath := standInCommand(t)
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"--preset", "okx"}, 2, "the form is"},
		{append([]string{"--"}, broker...), 2, "the form is"},
		{append([]string{"--preset", broken, "--"}, broker...), 2, `line 2: there is no key "pas"`},
		{[]string{"--preset", "okx", "--", "/no/such/broker"}, 3, "cannot be started"},
		{
			[]string{"--preset", "okx", "sh", "-c", "echo no key >&2; exit 4"},
			3, "no key\nattest: sh did not start as an MCP server",
		},
	} {
		exit := home.Run(append([]string{"proxy"}, c.args...)...)
		if exit.Code != c.code || exit.Stdout != "" || !strings.Contains(exit.Stderr, c.want) {
			t.Errorf("%q gives %+v", c.args, exit)
		}
	}
	if _, err := os.Stat(logPath); err == nil {
		t.Error("the broker's server was started without a preset")
	}
}

func TestABrokerThatDiesEndsTheProxy(t *testing.T) {
	h := behindProxy(t, "okx", newest)
	h.expect("market_get_ticker", `"do": "die"`, "has stopped (exit status 7)")
	_ = h.Wait()
	h.Close()
	contains(t, h.stderr(), "attest: the broker's server has stopped (exit status 7)")
	if h.command.ProcessState.ExitCode() != 3 {
		t.Errorf("the proxy ended with %s", h.command.ProcessState)
	}
}

func TestTheBrokerEndsWithTheProxy(t *testing.T) {
	stubborn := []string{"sh", "-c", `trap '' TERM; "$@"; exit`, "launcher"}
	for name, c := range map[string]struct {
		launcher []string
		signal   os.Signal
	}{
		"end of input": {stubborn, nil},
		"terminated":   {stubborn, syscall.SIGTERM},
		"interrupted":  {stubborn, syscall.SIGINT},
		"killed":       {nil, syscall.SIGKILL},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			broker, _ := standInCommand(t)
			h := connect(t, proxyCommand(testkit.NewHome(t), "okx", append(c.launcher, broker...)...), newest)
			h.expect("market_get_ticker", `"do": "linger"`)
			var pid int
			_, announced, _ := strings.Cut(h.stderr(), "stand-in")
			_, err := fmt.Sscan(announced, &pid)
			must(t, err)
			if c.signal != nil {
				must(t, h.command.Process.Signal(c.signal))
				_ = h.Wait()
			}
			if err := h.Close(); err != nil && c.signal != syscall.SIGKILL {
				t.Errorf("the proxy ended with %v\n%s", err, h.stderr())
			}
			eventually(t, "the broker's server has ended", func() bool {
				stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
				return err != nil || strings.Contains(string(stat), ") Z ")
			})
		})
	}
}
