package hermes

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// python runs in the folder of the shim's tests, and returns what was printed.
func python(t testing.TB, home *testkit.Home, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testkit.Program(t, "python3"), append([]string{"-B"}, args...)...)
	command.Dir = filepath.Join(testkit.Root(), "integrations", "tests")
	command.Env = append(os.Environ(), "ATTEST_BINARY="+testkit.Binary(t), "ATTEST_EXCHANGE="+home.Exchange.URL)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

func TestShim(t *testing.T) {
	for _, module := range []string{"test_guard", "test_plugin", "test_shell"} {
		t.Run(module, func(t *testing.T) {
			t.Parallel()
			python(t, testkit.NewHome(t), "-W", "error", "-m", "unittest", module)
		})
	}
}

func BenchmarkUnguardedToolCall(b *testing.B) { measure(b, "tool") }

func BenchmarkReplyInAnUnusedSession(b *testing.B) { measure(b, "reply") }

// measure reports the time taken inside Python, without the interpreter's start.
func measure(b *testing.B, kind string) {
	home := testkit.NewHome(b)
	nanoseconds, err := strconv.ParseFloat(python(b, home, "measure.py", kind, strconv.Itoa(b.N)), 64)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(nanoseconds/float64(b.N), "ns/op")
	b.ReportMetric(float64(home.Exchange.Requests())/float64(b.N), "requests/op")
}
