package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/test/testkit"
)

func BenchmarkStatusAgainstPython(b *testing.B) {
	// What is on PATH may be a version manager's script, which is slow to start.
	const printPath = "import sys; print(sys.executable, end='')"
	python, err := exec.Command(testkit.Program(b, "python3"), "-c", printPath).Output()
	must(b, err)
	home := testkit.NewUnpacedHome(b)
	status := func() { must(b, home.Command("status").Run()) }
	imports := func() {
		must(b, exec.Command(string(python), "-c", "import decimal, json, sqlite3, urllib.request").Run())
	}
	status()
	imports()
	testkit.Compare(b, testkit.Side{Name: "python", Run: imports}, testkit.Side{Name: "status", Run: status})
}

func BenchmarkStatusAgainstAnEmptyProgram(b *testing.B) {
	home, folder := testkit.NewUnpacedHome(b), b.TempDir()
	must(b, os.WriteFile(filepath.Join(folder, "empty.go"), []byte("package main\n\nfunc main() {}\n"), 0o600))
	build := exec.Command("go", "build", "-o", "empty", "empty.go")
	build.Dir = folder
	must(b, build.Run())
	status := func() { must(b, home.Command("status").Run()) }
	status()
	empty := func() { must(b, exec.CommandContext(b.Context(), filepath.Join(folder, "empty")).Run()) }
	testkit.Compare(b, testkit.Side{Name: "status", Run: status}, testkit.Side{Name: "empty", Run: empty})
}

func BenchmarkStatusAgainstTheFirstRelease(b *testing.B) {
	side := func(name, binary string) testkit.Side {
		folder := b.TempDir()
		status := func() { must(b, exec.Command(binary, "status", "--home", folder).Run()) }
		status()
		return testkit.Side{Name: name, Run: status}
	}
	testkit.Compare(b, side("now", testkit.Binary(b)), side("first", testkit.FirstRelease(b)))
}

func BenchmarkMCPMemoryAfter10000Orders(b *testing.B) {
	peak := 0
	for b.Loop() {
		h := launch(b, testkit.NewUnpacedHome(b, "quote_cache_seconds: 2"))
		must(b, h.connect(""))
		for i := range 10_000 {
			args := api.Args{"symbol": "SOL", "side": "buy", "quantity": "0.001", "client_order_id": fmt.Sprint(i)}
			a, err := h.order(args)
			if a.Status != "filled" {
				b.Fatalf("order %d: %+v (%v)", i, a, err)
			}
		}
		peak = max(peak, peakKiB(b, h.server.Process.Pid))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(peak)/1024, "peak-MiB")
}

// peakKiB is the most memory that a process has had resident.
func peakKiB(b *testing.B, pid int) (n int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		testkit.Lacking(b, "Linux's /proc")
	}
	_, figure, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(figure, &n)
	must(b, err)
	return n
}
