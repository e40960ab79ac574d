package settings

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"attest/internal/home"

	"go.yaml.in/yaml/v3"
)

func TestDefaults(t *testing.T) {
	for _, setting := range Table() {
		if setting.Default == "" {
			continue
		}
		if err := setting.store(Parse(nil, ""), &yaml.Node{Kind: yaml.ScalarNode, Value: setting.Default}); err != nil {
			t.Errorf("the default of %s %v", setting.Key, err)
		}
	}
	const want = "10000 {10 5 1000 500 10} 10s 2s [okx kraken binance] off []"
	for _, text := range []string{
		"", "# nothing yet\n", "---\n", "fee_bps:\nsources: ''\nmax_daily_loss: null\naccounts:\n",
	} {
		if got := describe(Parse([]byte(text), "default")); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func describe(s *Settings) string {
	t := s.Terms
	return fmt.Sprintf("%s {%s %s %s %s %s} %s %s %v %s %v",
		s.StartingBalance, t.FeeBps, t.SlippageBps, t.MaxOrderNotional,
		t.MaxDailyLoss, t.MaxQuoteAgeSeconds, s.DedupeWindow, s.QuoteCache, s.Sources, s.DemoFeed, s.Warnings)
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	const clean = "max_order_notional: 2000\nsources: [kraken, okx]\ndemo_feed: off\n"
	const want = "10000 {10 5 2000 500 10} 10s 2s [kraken okx] off []"
	edit := func(old, edited string) string { return strings.ReplaceAll(clean, old, edited) }
	for _, text := range []string{
		clean, "\ufeff" + clean, "---\n" + clean + "---\n", strings.ToUpper(clean),
		"\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		edit("\n", "\r\n"), edit("\n", "  # why\n\n"), edit("_", "-"), edit("_", " "),
		edit("2000", "2,000"), edit("2000", `"2000"`), edit("2000", "2_000"),
		edit("2000", "2e3"), edit("2000", "$2,000.00"), edit("2000", "2000 USDT"),
		edit("[kraken, okx]", "kraken, okx"), edit("[kraken, okx]", "\n  - kraken\n  - okx\n  - kraken"),
		edit("off", "false"),
		`{"max_order_notional": 2000, "sources": ["kraken", "okx"]}`,
	} {
		if s := Parse([]byte(text), "default"); describe(s) != want || s.Broken != nil {
			t.Errorf("%q gives %s (%v)", text, describe(s), s.Broken)
		}
	}
}

func TestNoDigitIsLost(t *testing.T) {
	const digits = "123456789012.123456789012345678"
	if got := Parse([]byte("starting_balance: "+digits), "default").StartingBalance.String(); got != digits {
		t.Errorf("got %s", got)
	}
}

func TestABadValueWarnsAndFallsBack(t *testing.T) {
	defaults := Parse(nil, "default")
	for _, line := range []string{
		"starting_balance: 0", "starting_balance: 1.1e12",
		"fee_bps: -1", "fee_bps: 1001", "fee_bps: 0.1%", "fee_bps: .nan",
		"slippage_bps: 1,5", "slippage_bps: [5]",
		"max_order_notional: 0", "max_order_notional: 1e999", "max_daily_loss: none",
		"max_quote_age_seconds: 0.5", "max_quote_age_seconds: 301",
		"quote_cache_seconds: 3", "dedupe_window_seconds: 3601",
		"sources: [okx, nasdaq]", "sources: []", "okx_url: ftp://127.0.0.1", "okx_url: 127.0.0.1", "demo_feed: down.",
	} {
		s := Parse([]byte(line), "default")
		key, _, _ := strings.Cut(line, ":")
		explained := len(s.Warnings) == 1 && strings.Contains(s.Warnings[0], key) &&
			strings.Contains(s.Warnings[0], "it takes")
		if !explained {
			t.Errorf("%q warns %q", line, s.Warnings)
		}
		s.Warnings = nil
		if describe(s) != describe(defaults) || s.URLs["okx"] != defaults.URLs["okx"] || s.Broken != nil {
			t.Errorf("%q gives %s (%v)", line, describe(s), s.Broken)
		}
	}
}

func TestTheEndsOfEachRangeAreAllowed(t *testing.T) {
	const text = "starting_balance: 1e12\nfee_bps: 0\nslippage_bps: 1000\n" +
		"max_quote_age_seconds: 300\nquote_cache_seconds: 0\ndedupe_window_seconds: 3600"
	const want = "1000000000000 {0 1000 1000 500 300} 1h0m0s 0s [okx kraken binance] off []"
	if got := describe(Parse([]byte(text), "default")); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnUnknownKeySuggestsTheNearest(t *testing.T) {
	got := fmt.Sprint(Parse([]byte("max_daily_los: 5"), "default").Warnings)
	if !strings.Contains(got, "the nearest is max_daily_loss") {
		t.Errorf("got %s", got)
	}
}

func TestABrokenFileNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"fee_bps: 1\n  max_daily_loss: 5\n":        "line 2",
		"accounts:\n  default:\n\tfee_bps: 1\n":    "line 3",
		"# limits\nmax_daily_loss:5\n":             "line 2",
		"max_daily_loss = 5\n":                     "line 1",
		"- fee_bps: 1\n":                           "line 1",
		"fee_bps: 1\n\nFee-Bps: 2\n":               "line 3: \"Fee-Bps\" was already set on line 1",
		"fee_bps: 1\n---\nmax_daily_loss: 5\n":     "line 2",
		"a: &a {fee_bps: 1}\n<<: *a\n":             "line 2",
		"accounts:\n  default: strict, please\n\n": "line 2",
	} {
		if broken := Parse([]byte(text), "default").Broken; broken == nil || !strings.Contains(broken.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, broken, want)
		}
	}
}

func TestAnAccountsOwnSettingsWin(t *testing.T) {
	text := []byte("accounts:\n  bold:\n    max_daily_loss: 900\n" +
		"  typo:\n    max_daily_loss: lots\nmax_daily_loss: 50\n")
	for name, want := range map[string]string{"bold": "900 0", "default": "50 0", "typo": "50 1"} {
		if s := Parse(text, name); fmt.Sprint(s.Terms.MaxDailyLoss, len(s.Warnings)) != want {
			t.Errorf("%s has %s, with warnings %q", name, s.Terms.MaxDailyLoss, s.Warnings)
		}
	}
}

func TestASettingInPlaceOfAnAccountName(t *testing.T) {
	s := Parse([]byte("accounts:\n  bold:\n  max_order_notional: 5\n"), "bold")
	said := fmt.Sprint(s.Warnings, s.Broken)
	if !strings.Contains(said, "max_order_notional") && !strings.Contains(said, "line 3") {
		t.Errorf("the limit is dropped in silence: %s", said)
	}
}

func TestAFileIsReadOnEveryCall(t *testing.T) {
	folder := home.Folder(t.TempDir())
	file := NewFile(folder)
	if s := file.For("default"); s.Broken != nil || s.Terms.FeeBps.String() != "10" {
		t.Errorf("with no file: %s (%v)", describe(s), s.Broken)
	}
	write := func(text string) *Settings {
		if err := os.WriteFile(folder.Config(), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return file.For("default")
	}
	for _, fee := range []string{"1", "2"} {
		if got := write("fee_bps: " + fee).Terms.FeeBps.String(); got != fee {
			t.Errorf("got %s, want %s", got, fee)
		}
	}
	broken := write(strings.Repeat("#", maxFileBytes+1)).Broken
	if broken == nil || !strings.Contains(broken.Error(), "1 MiB") {
		t.Errorf("past the limit: %v", broken)
	}
}
