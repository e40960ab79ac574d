package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/api"
	"attest/internal/test/testkit"
)

// Each of 200 coins has a stop, and they are reached one after another through a week of minutes.
func BenchmarkAdvanceMemoryWith200Coins(b *testing.B) {
	const coins, minutes = 200, 7 * 24 * 60
	var rows bytes.Buffer
	for n := range minutes + 1 {
		price := 30_000 - n
		fmt.Fprintf(&rows, "%d,%d.5,%[2]d.75,%[2]d.125,%[2]d.25,1.5\n", 1704067200+60*n, price)
	}
	path := filepath.Join(b.TempDir(), "falling.csv")
	must(b, os.WriteFile(path, rows.Bytes(), 0o600))

	peak := 0
	for b.Loop() {
		b.StopTimer()
		home := testkit.NewUnpacedHome(b)
		create := []string{"accounts", "create", "default", "--agent-clock"}
		for n := range coins {
			create = append(create, "--replay", fmt.Sprintf("C%dX=%s", n, path))
		}
		must(b, home.Command(create...).Run())
		buyer := launch(b, home)
		must(b, buyer.connect(""))
		for n := range coins {
			args := api.Args{"symbol": fmt.Sprintf("C%dX", n), "side": "buy", "notional": 1, "stop_loss": 29_950 - 50*n}
			if a, err := buyer.order(args); a.Status != "filled" {
				b.Fatalf("order %d: %+v (%v)", n, a, err)
			}
		}

		h := launch(b, home)
		must(b, h.connect(""))
		b.StartTimer()
		step := &mcp.CallToolParams{Name: "advance_time", Arguments: api.Args{"minutes": minutes}}
		result, err := h.session.CallTool(b.Context(), step)
		must(b, err)
		if text := result.Content[0].(*mcp.TextContent).Text; !bytes.Contains([]byte(text), []byte("way: 200,")) {
			b.Fatalf("%.300s", text)
		}
		peak = max(peak, peakKiB(b, h.server.Process.Pid))
	}
	b.ReportMetric(float64(peak)/1024, "peak-MiB")
}
