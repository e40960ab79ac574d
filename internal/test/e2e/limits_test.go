package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"attest/internal/test/testkit"
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

// A probe gives a home an input of some size, and returns all that attest said.
type probe func(t *testing.T, home *testkit.Home, size int) string

func TestEachLimitFromBothSides(t *testing.T) {
	t.Parallel()
	const bought, opened = "Bought 1 SOL", "Opened replay account"
	for _, c := range []struct {
		name          string
		limit         int
		try           probe
		within, above string
	}{
		{"client_order_id", 128, command("buy SOL 1 --id", repeat("é")), bought, "at most 128 characters"},
		{"session", 512, command("buy SOL 1 --session", repeat("é")), bought, "at most 512 characters"},
		{"account name", 64, command("accounts create", repeat("a")), "Opened account", "invalid_argument"},
		{
			"token label", 100, command("tokens create --role viewer --label", repeat("é")),
			"has the role viewer", "at most 100 characters",
		},
		{"ticker", 20, command("quote", repeat("A")), "no such pair", "not a ticker"},
		// A size of 1 adds a tenth to the next two.
		{"amount", 0, command("buy SOL 1 --limit", format("1000000000000000000.%d")), bought, "limit of 1e18"},
		{
			"starting balance", 0, command("accounts create rich --balance", format("1000000000000.%d")),
			"Opened account", "at most 1,000,000,000,000",
		},
		{"decimals", 40, command("buy SOL 1 --stop-loss", format("1e-%d")), bought, "too many digits"},
		{"quote list", 100, command("quote", coins), "COIN99USDT", "limit of 100 coins"},
		{"orders", 500, command("orders --limit", strconv.Itoa), "0.01 BTC", "from 1 to 500"},
		{"candles", 1000, command("candles SOL --limit", strconv.Itoa), "SOL", "from 1 to 1,000"},
		{"receipt", 64, command("verify --receipt", repeat("a")), "no entry has receipt", "or a whole hash"},
		{"advance", 36_500, command("advance", format("%dd")), "not_replay", "to 100 years"},
		{"config.yaml", mib, paddedSettings, bought, "limit of 1 MiB"},
		{"preset", 256 * kib, paddedPreset, "cannot be started", "limit of 256 KiB"},
		{"reply", mib, paddedReply, "the ledger shows cash", "Nothing was checked"},
		{"arguments", 8 * mib, paddedArguments, bought, "limit of 8 MiB"},
		{"HTTP body", mib, paddedBody, bought, "limit of 1048576 bytes"},
		{
			"candle interval", 7 * 24 * 60 * 60, replay(func(n int) string { return candles(n, "5") }),
			opened, "the limit is 7d",
		},
		{
			"candle digits", 18, replay(func(n int) string { return candles(60, "5."+strings.Repeat("1", n-1)) }),
			opened, "18 significant digits",
		},
		{
			"first candle's line", 100,
			replay(func(n int) string { return strings.Repeat("\n", n-1) + candles(60, "5") }),
			opened, "bad_file",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			home := testkit.NewHome(t)
			expectExit(t, home.Run("buy", "BTC", "0.01"), 0, "Bought")
			before := expectExit(t, home.Run("accounts"), 0, "default")
			if got := c.try(t, home, c.limit+1); !strings.Contains(got, c.above) {
				t.Errorf("past the limit it says %.500q, want %q", got, c.above)
			}
			home.Configure()
			expectExit(t, home.Run("accounts"), 0, before)
			if got := c.try(t, home, c.limit); !strings.Contains(got, c.within) || strings.Contains(got, c.above) {
				t.Errorf("at the limit it says %.500q, want %q", got, c.within)
			}
		})
	}
}

// command runs a command line with one more argument.
func command(line string, last func(size int) string) probe {
	return func(_ *testing.T, home *testkit.Home, size int) string {
		return feed(home, "", append(strings.Fields(line), last(size))...)
	}
}

func repeat(unit string) func(int) string {
	return func(n int) string { return strings.Repeat(unit, n) }
}

func format(layout string) func(int) string {
	return func(n int) string { return fmt.Sprintf(layout, n) }
}

func coins(n int) (list string) {
	for i := range n {
		list += fmt.Sprintf("COIN%d,", i)
	}
	return list
}

// pad fills a text up to a size with spaces, put before its last byte.
func pad(text string, size int) string {
	return text[:len(text)-1] + strings.Repeat(" ", size-len(text)) + text[len(text)-1:]
}

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func paddedSettings(t *testing.T, home *testkit.Home, size int) string {
	path := filepath.Join(home.Path, "config.yaml")
	text, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, []byte(pad(string(text), size)), 0o600))
	return feed(home, "", "buy", "SOL", "1")
}

func paddedPreset(t *testing.T, home *testkit.Home, size int) string {
	preset := saved(t, pad("pass: [ticker]", size))
	return feed(home, "", "proxy", "--preset", preset, "--", filepath.Join(home.Path, "no-broker"))
}

func paddedReply(_ *testing.T, home *testkit.Home, size int) string {
	return feed(home, pad("Your cash is $12,345.\n", size), "claims")
}

const oneSOL = `{"symbol": "SOL", "side": "buy", "quantity": 1}`

func paddedArguments(_ *testing.T, home *testkit.Home, size int) string {
	const greeting = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", ` +
		`"params": {"protocolVersion": "2024-11-05"}}`
	call := `{"jsonrpc": "2.0", "id": 2, "method": "tools/call", ` +
		`"params": {"name": "paper_order", "arguments": ` + pad(oneSOL, size) + "}}"
	return feed(home, greeting+"\n"+call+"\n", "mcp")
}

func paddedBody(t *testing.T, home *testkit.Home, size int) string {
	address := startServing(t, home).url + "/v1/paper_order"
	body := strings.NewReader(pad(oneSOL, size))
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, body)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+newToken(t, home, "agent"))
	request.Header.Set("Expect", "100-continue") // A refusal must not race with the upload.
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(t, err)
	return string(answer)
}

func replay(file func(size int) string) probe {
	return func(t *testing.T, home *testkit.Home, size int) string {
		return feed(home, "", "accounts", "create", "past", "--replay", "SOL="+saved(t, file(size)))
	}
}

// candles writes two candles, some seconds apart.
func candles(seconds int, price string) string {
	first := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
	return fmt.Sprintf("%d,%[3]s,9,1,%[3]s,1\n%[2]d,%[3]s,9,1,%[3]s,1\n", first, first+int64(seconds), price)
}
