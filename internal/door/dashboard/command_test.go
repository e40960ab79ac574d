//go:build unix

package dashboard_test

import (
	"bufio"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

func TestTheCommandsServeUntilCtrlCAndLeaveNothing(t *testing.T) {
	t.Parallel()
	home, temporary := testkit.NewHome(t), t.TempDir()
	for _, args := range [][]string{{"dashboard"}, {"demo", "--dashboard"}} {
		exit := home.Run(append(args, "--listen", "0.0.0.0:0")...)
		if exit.Code != 2 || !strings.Contains(exit.Stderr, "loopback only") {
			t.Errorf("%v off loopback: %+v", args, exit)
		}

		command := home.Command(append(args, "--listen", ":0")...)
		command.Env = append(command.Env, "TMPDIR="+temporary)
		stdout, err := command.StdoutPipe()
		must(t, err)
		must(t, command.Start())
		url := ""
		for lines := bufio.NewScanner(stdout); url == "" && lines.Scan(); {
			url = regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(lines.Text())
		}
		for host, want := range map[string]int{"localhost": http.StatusOK, "example.com": http.StatusForbidden} {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"api/report", nil)
			must(t, err)
			request.Host = host
			response, err := http.DefaultClient.Do(request)
			must(t, err)
			if must(t, response.Body.Close()); response.StatusCode != want {
				t.Errorf("%v answers Host %s with %s", args, host, response.Status)
			}
		}
		must(t, command.Process.Signal(os.Interrupt))
		must(t, command.Wait())
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
