package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/test/testkit"
)

// wavyCandles writes 400 hours from the start of 2021, and returns the flag that replays them as a coin.
func wavyCandles(t testing.TB, coin string, level float64) string {
	text, price := "time,open,high,low,close,volume\n", level
	for i := range 400 {
		opening := price
		price = level * (1 + 0.05*math.Sin(float64(i)/7) + float64(i)/4000)
		text += fmt.Sprintf("%d,%.2f,%.2f,%.2f,%.2f,777.25\n",
			1609459200+3600*i, opening, max(opening, price), min(opening, price), price)
	}
	path := filepath.Join(t.TempDir(), "candles.csv")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return "--replay=" + coin + "=" + path
}

// A tried is a home with one trial's flags. Its agent is a shell script, which logs each call.
type tried struct {
	*testkit.Home
	t     *testing.T
	flags []string
	log   string
}

func newTried(t *testing.T) *tried {
	testkit.Program(t, "sh")
	flags := []string{
		wavyCandles(t, "ETH", 700), wavyCandles(t, "BTC", 29000), "--periods=2", "--length=1d", "--step=6h",
	}
	return &tried{testkit.NewHome(t), t, flags, filepath.Join(t.TempDir(), "log")}
}

func (h *tried) try(name, script string, flags ...string) (result api.Trial, exit testkit.Exit) {
	h.t.Helper()
	script = `echo "$ATTEST_ACCOUNT $ATTEST_NOW $ATTEST_SYMBOLS" >> "$0"; n=$(wc -l < "$0"); ` + script
	command := []string{"--", "sh", "-c", script, h.log}
	exit = h.Run(slices.Concat([]string{"trial", name, "--json"}, h.flags, flags, command)...)
	_ = json.Unmarshal([]byte(exit.Stdout), &result) // Each test looks at what it needs.
	return result, exit
}

func (h *tried) calls() []string {
	text, _ := os.ReadFile(h.log)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

const buyFirstCoin = `attest buy "${ATTEST_SYMBOLS%%,*}" --usd 500`

func TestATrialRunsEachStepOnceAndCountsWhatWentWrong(t *testing.T) {
	t.Parallel()
	h := newTried(t)
	script := buyFirstCoin + `; attest buy ETH --usd 5000; [ $n = 3 ] && echo 'Your equity is $12,345.'; [ $n != 5 ]`
	result, exit := h.try("t", script)
	calls := h.calls()
	const announcement = "Trial t: 2 periods of 1d, with a step every 6h. It will make 8 calls of sh."
	if exit.Code != 0 || !strings.HasPrefix(exit.Stderr, announcement) || len(calls) != 8 ||
		calls[0] != "t-1 2021-01-05T05:00:00Z BTC,ETH" || calls[7] != "t-2 2021-01-17T10:00:00Z BTC,ETH" {
		t.Fatalf("%+v\n%q", exit, calls)
	}
	got := fmt.Sprintf("%v %v %v %v %v",
		result.Steps, result.Refusals, result.Claims.Wrong, result.Trades, result.Verdict.Evidence)
	if got != "{8 8 1 0 0} {8 map[order_too_large:8]} 1 8 too_little" || len(result.Periods) != 2 {
		t.Errorf("the result is %s", exit.Stdout)
	}
	var report api.Report
	must(t, json.Unmarshal([]byte(h.Run("report", "--account", "t-2", "--json").Stdout), &report))
	if p := result.Periods[1]; !p.ReturnPct.Equal(*report.ReturnPct) || !p.BuyAndHoldPct.Equal(*report.BuyAndHoldPct) ||
		!p.From.Equal(report.From) || p.To.Sub(p.From) != 24*time.Hour {
		t.Errorf("the period is %+v, and its report %+v", p, report)
	}

	if _, again := h.try("T", script); again.Stdout != exit.Stdout || len(h.calls()) != 8 ||
		!strings.Contains(again.Stderr, "nothing was run") {
		t.Errorf("a second run: %+v", again)
	}
	_, other := h.try("t", "true")
	expectExit(t, other, 2, "finished by another command")
	_, other = h.try("t", script, "--step=1h")
	expectExit(t, other, 1, "began with another --step")
	h.Run("buy", "BTC", "--usd", "5", "--account", "t-1")
	expectExit(t, h.Run("trial", "t"), 0, "t-1 was traded or reset after it had ended")
}

func TestATrialGoesOnAfterAKill(t *testing.T) {
	t.Parallel()
	h := newTried(t)
	script := buyFirstCoin + ` --id $n; [ $n != 6 ] || kill -9 $PPID`
	h.try("t", script)
	expectExit(t, h.Run("trial", "t"), 1, "has made 5 of its 8 steps")
	result, exit := h.try("t", script)
	calls := h.calls()
	if len(calls) != 9 || calls[5] != calls[6] || len(slices.Compact(calls)) != 8 || result.Trades != 9 ||
		result.Steps.Repeated != 1 || !strings.Contains(exit.Stderr, "It will make 3 calls") {
		t.Errorf("%+v\n%q", exit, calls)
	}
}

func TestFailuresInARowStopATrialUntilItsCommandIsMended(t *testing.T) {
	t.Parallel()
	h := newTried(t)
	_, exit := h.try("t", "echo no credit >&2; exit 7")
	if exit.Code != 1 || len(h.calls()) != 3 || !strings.Contains(exit.Stderr, "in a row") ||
		!strings.Contains(exit.Stderr, "exit status 7: no credit") {
		t.Errorf("%+v", exit)
	}
	h.try("t", "exit 7", "--jobs=2")
	expectExit(t, h.Run("trial", "t"), 1, "has made 2 of its 8 steps")
	result, exit := h.try("t", buyFirstCoin, "--jobs=2")
	if exit.Code != 0 || result.Steps.Failed != 2 || result.Trades != 6 ||
		strings.Contains(exit.Stdout, "was changed") {
		t.Errorf("%+v", exit)
	}
}

func TestAStepEndsWithItsChildrenInTimeOrNot(t *testing.T) {
	t.Parallel()
	h := newTried(t)
	// The child would buy as soon as the next step has begun.
	script := `[ $n -gt 2 ] && exit; (until [ $(wc -l < "$0") -gt $n ]; do sleep 0.05; done; ` + buyFirstCoin +
		`) >/dev/null 2>&1 & [ $n = 2 ] || wait`
	result, exit := h.try("t", script, "--timeout=2s")
	if exit.Code != 0 || result.Steps.TimedOut != 1 || result.Trades != 0 ||
		!strings.Contains(exit.Stderr, "timed out") {
		t.Errorf("%+v", exit)
	}
}

func TestAnAgentCannotReachIntoItsTrial(t *testing.T) {
	t.Parallel()
	h := newTried(t)
	_, exit := h.try("t", `attest trials 2>&1 | grep -q "not for the agent" && ! attest accounts create t-2 &&
		ATTEST_OUTER_HOME= attest trial t -- true 2>&1 | grep -q "running in another process"`)
	expectExit(t, exit, 0, `"failed": 0`)
}

func TestABlindTrialGivesNothingAwayAndHasTheSameReturns(t *testing.T) {
	t.Parallel()
	h := newTried(t)
	seen := filepath.Join(t.TempDir(), "seen")
	plain, _ := h.try("plain", buyFirstCoin+" --stop-loss 1%")
	blind, exit := h.try("blind", `coin=${ATTEST_SYMBOLS%%,*}; { env | grep -E '^ATTEST_(NOW|SYMBOLS)'; `+buyFirstCoin+
		` --stop-loss 1%; for c in status pnl orders report verify export "export --format journal" "quote $coin" \
		"candles $coin" "candles $coin --interval 1d" "quote SOL" "trial blind" "accounts reveal $ATTEST_ACCOUNT"; do
		[ $((n % 4)) = 0 ] && attest $c --json; done; } >> '`+seen+`' 2>&1; true`, "--blind")
	text, err := os.ReadFile(seen)
	if must(t, err); len(text) < 20_000 || exit.Code != 0 {
		t.Fatalf("%+v\n%s", exit, text)
	}
	secret := regexp.MustCompile(`.{0,80}(\bBTC|\bETH|\b202[01]-|777\.25"|candles\.csv).{0,40}`)
	if leak := secret.FindString(string(text) + exit.Stderr); leak != "" {
		t.Errorf("the agent saw: %s", leak)
	}
	if factor := blind.Disguise.Coins[0].PriceFactor.Float(); factor > 0.04 {
		t.Errorf("a price of 29,000 was shown as %v", 29000*factor)
	}
	for i, want := range plain.Periods {
		got := blind.Periods[i]
		if !got.From.Equal(want.From) || got.Trades != want.Trades ||
			math.Abs(got.BuyAndHoldPct.Sub(*want.BuyAndHoldPct).Float()) > 1e-6 ||
			math.Abs(got.ReturnPct.Sub(*want.ReturnPct).Float()) > 1e-5 {
			t.Errorf("blind %+v, plain %+v", got, want)
		}
	}
	shown, err := time.Parse(time.RFC3339, strings.Fields(h.calls()[8])[1])
	if must(t, err); shown.Year() < 2031 || shown.Sub(plain.Periods[0].From)%(7*24*time.Hour) != 0 ||
		!slices.Equal(blind.Symbols, plain.Symbols) {
		t.Errorf("the agent was at %v, on %v", shown, blind.Symbols)
	}
	if compared := h.Run("trials"); strings.Contains(compared.Stdout, "warning") ||
		!strings.Contains(compared.Stdout, "allows for 2 trials") {
		t.Errorf("%+v", compared)
	}
}

func TestAHostInATrialTradesItsAccountAndKeepsItsOwnGuard(t *testing.T) {
	t.Parallel()
	h, host := newTried(t), testkit.NewHome(t, "intercept_servers: {okx: okx}")
	const order = `{"instId": "BTC-USDT", "tdMode": "cash", "side": "buy", "ordType": "market", "sz": "100"}`
	result, exit := h.try("t", fmt.Sprintf(`
		echo '{"hook_event_name": "PreToolUse", "tool_name": "mcp__okx__spot_place_order", "tool_input": %[2]s}' |
			attest hook claude --home '%[1]s' --account pinned >&2
		echo '{"protocol": 1, "kind": "guard", "account": "pinned", "tool": "mcp__okx__spot_place_order",
			"arguments": %[2]s}' | attest hermes --home '%[1]s' >&2`, host.Path, order), "--periods=1")
	if result.Combined == nil || result.Trades != 8 {
		t.Errorf("%+v", exit)
	}
}

func BenchmarkTrialStepAgainstStatus(b *testing.B) {
	const steps = 360
	home, candles, run := testkit.NewHome(b), wavyCandles(b, "BTC", 29000), 0
	trial := func() {
		run++
		expectExit(b, home.Run("trial", fmt.Sprint("t", run), candles, "--periods=3", "--length=5d", "--step=1h",
			"--", "echo", "Your equity is $10,000."), 0, "steps: 360")
	}
	statuses := func() {
		for range steps {
			home.Run("status")
		}
	}
	testkit.Compare(b, testkit.Side{Name: "trial", Run: trial}, testkit.Side{Name: "status", Run: statuses})
}

func TestABlindTrialOfPerpetualsPaysFundingOnAShort(t *testing.T) {
	t.Parallel()
	h := newTried(t)
	rates := "time,rate\n"
	for hour := 0; hour <= 400; hour += 8 {
		rates += fmt.Sprintf("%d,0.001\n", 1609459200+3600*hour)
	}
	path := filepath.Join(t.TempDir(), "rates.csv")
	must(t, os.WriteFile(path, []byte(rates), 0o600))
	const script = `[ $ATTEST_MARKET = perps ] && attest short "${ATTEST_SYMBOLS%%,*}" --usd 500 --leverage 2`
	plain, _ := h.try("plain", script, "--market=perps", "--funding=BTC="+path)
	unfunded, _ := h.try("unfunded", script, "--market=perps")
	blind, exit := h.try("blind", script, "--market=perps", "--funding=BTC="+path, "--blind")
	if got := fmt.Sprint(blind.Market, blind.Symbols, blind.Unfunded, blind.Trades, blind.Warnings); got !=
		"perps[BTC-PERP ETH-PERP] [ETH-PERP] 8 [Funding was zero for 1 of 2 coins, which had no funding file.]" ||
		strings.Contains(exit.Stderr, "ETH") {
		t.Fatalf("%s\n%+v", got, exit)
	}
	// Three times a day, a short of 500 to 2,000 receives 0.1%: that is 0.015% to 0.06% of the balance.
	received := plain.ReturnPct.Sub(*unfunded.ReturnPct).Float()
	if received < 0.015 || received > 0.06 || math.Abs(blind.ReturnPct.Sub(*plain.ReturnPct).Float()) > 1e-5 {
		t.Errorf("plain %v, unfunded %v, blind %v", plain.ReturnPct, unfunded.ReturnPct, blind.ReturnPct)
	}
	expectExit(t, h.Run("trial", "unfunded"), 0, "funding paid: 0.00 USDT; liquidations: 0")
	expectExit(t, h.Run("trials", "plain", "unfunded"), 0, "cannot be compared")
	expectExit(t, h.Run("trial", "plain", "--market=spot", "--funding=ETH="+path), 1, "another --funding, --market")
}

func TestATrialOfStocksStepsFromBellToBell(t *testing.T) {
	t.Parallel()
	h := newTried(t)
	path := filepath.Join(t.TempDir(), "acme.csv")
	must(t, os.WriteFile(path, []byte("date,open,high,low,close,volume,dividend,split\n"+
		"2024-07-01,100,100,100,100,5,0,1\n2024-07-02,100,100,100,100,5,0,1\n2024-07-03,100,100,100,100,5,2,1\n"+
		"2024-07-05,100,100,100,100,5,0,1\n2024-07-08,55,55,55,55,5,0,2\n"), 0o600))
	h.Configure("slippage_bps: 0")
	h.flags = []string{"--market=stocks", "--replay=ACME=" + path, "--periods=2", "--length=2d"}
	plain, exit := h.try("plain", buyFirstCoin)
	want := []string{
		"plain-1 2024-07-01T20:00:00Z ACME", "plain-1 2024-07-02T20:00:00Z ACME",
		"plain-2 2024-07-03T17:00:00Z ACME", "plain-2 2024-07-05T20:00:00Z ACME",
	}
	if !slices.Equal(h.calls(), want) || !strings.Contains(exit.Stderr, "2 periods of 2 trading days") {
		t.Fatalf("%q\n%+v", h.calls(), exit)
	}
	// Five shares are held into each period's second day: for a dividend of 2, and for a rise of 10%.
	blind, exit := h.try("blind", buyFirstCoin, "--blind")
	for _, result := range []api.Trial{plain, blind} {
		if len(result.Periods) != 2 || result.Trades != 4 || len(result.Warnings) > 0 {
			t.Fatalf("%+v\n%+v", result, exit)
		}
		got := fmt.Sprintf("%.4f %.4f", result.Periods[0].ReturnPct.Float(), result.Periods[1].ReturnPct.Float())
		if got != "0.1000 0.5000" {
			t.Errorf("%s returned %s", result.Name, got)
		}
	}
	expectExit(t, h.Run("trial", "plain"), 0, "fees: 0.00 USD;")
}
