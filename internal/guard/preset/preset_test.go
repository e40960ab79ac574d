package preset

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func loadText(t *testing.T, text string) (*Preset, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	// A file that has just changed is waited for, in case its save is not over.
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestBrokenPresetsNameTheLine(t *testing.T) {
	const order = "answer:\n  buy:\n    operation: paper_order\n    "
	for text, want := range map[string]string{
		"":                                           "lists no tool",
		"advice: Use submit.":                        "lists no tool",
		"advice: Use submit.\npass:":                 "lists no tool",
		"block: {a: No.}":                            "use the built-in preset block",
		"pass: [a]\nadvice: [b]":                     "line 2: a single name",
		"pass: [a":                                   "line 1",
		"pass: [a]\ndeny: [b]":                       `line 2: there is no key "deny"`,
		"pass: [a]\nblock: {a: No.}":                 `line 2: "a" is listed twice, also on line 1`,
		order + "take_percent: {share: a}":           `line 4: "share" is not among`,
		"pass:\n\t- a":                               "line 2: a tab",
		"pass: a":                                    "line 1: a list belongs here",
		"- a":                                        `line 1: lines of the form "name: value"`,
		"pass: [[a]]":                                "line 1: a single name",
		"pass: [market_*]":                           `line 1: "market_*" is not a tool's name`,
		"pass:\n- a\n- a":                            `line 3: "a" is listed twice, also on line 2`,
		"pass: [a]\npass: [b]":                       `line 2: "pass" is listed twice`,
		"pass: [a]\n---\npass: [b]":                  "line 2: a second YAML document",
		"pass: [buy]\n" + order:                      `line 3: "buy" is listed twice, also on line 1`,
		order + "\n  buy: {}":                        `line 5: "buy" is listed twice`,
		"answer:\n  buy:":                            "line 2: the operation of buy must be one of",
		"answer:\n  a:\n    operation: reset":        "line 3: the operation of a must be one of",
		order + "rename: {}":                         `line 4: there is no key "rename"`,
		order + "take: {ticker: symbol}":             `line 4: "ticker" is not among the operation's arguments`,
		order + "take: {symbol: }":                   "line 4: symbol is given nothing",
		order + "market: futures":                    "line 4: market must be one of spot, perps, any",
		order + "market: stocks":                     "goes under answer_on_stocks",
		"answer_on_stocks:\n  a: {operation: reset}": "line 2: the operation of a must be one of",
		order + "refuse: ''":                         "line 4: refuse is given no reason",
		order + "switch: {a: {/(/: }}":               "line 4: the case /(/ is not a regular expression",
		order + "match: {a: '('}":                    "line 4: the pattern for a",
		order + "switch: {a: }":                      "line 4: a has no cases",
		order + "switch: {a: {x: , y or X: }}":       `line 4: the case "x" is listed twice`,
		order + "each: {a: {x: {set: {b: c}}}}":      `line 4: "b" is not among`,
		order + "switch: &s {a: {x: {switch: *s}}}":  "contains itself",
		strings.Repeat("#", maxFileBytes+1):          "limit of 256 KiB",
	} {
		_, err := loadText(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mine.yaml") {
			t.Errorf("%.80q gives %v, want %q", text, err, want)
		}
	}
	const builtIn = "alpaca, binance, block, bybit, ccxt, kraken, okx"
	if _, err := Load("okex"); err == nil || !strings.Contains(err.Error(), builtIn) {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestOnlyThePresetBlockBlocksEverything(t *testing.T) {
	for _, name := range BuiltIn() {
		if p, err := Load(name); err != nil || p.blocksEverything() != (name == "block") {
			t.Errorf("%s gives %+v, %v", name, p, err)
		}
	}
}

func TestAFileMayHaveAdviceForItsBlockedTools(t *testing.T) {
	p, err := loadText(t, "advice: Use submit.\npass: [a]")
	if err != nil || p.Advice != "Use submit." {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestAFileAsWindowsSavesIt(t *testing.T) {
	p, err := loadText(t, "\ufeff---\r\npass:\r\n  - b  \r\n\r\n  - a\r\n---\r\n")
	if err != nil || !slices.Equal(p.Tools(), []string{"a", "b"}) || !p.Tool("a").Pass || p.Tool("A").Pass {
		t.Errorf("got %+v, %v", p, err)
	}
}

func argumentsOf(translation Translation) (arguments map[string]string) {
	if err := json.Unmarshal(translation.Arguments, &arguments); err != nil {
		panic(err)
	}
	return arguments
}

// spell writes a translation as its arguments in order, then what it explains.
func spell(translation Translation, err error) string {
	if err != nil {
		return "blocked: " + err.Error()
	}
	var parts []string
	arguments := argumentsOf(translation)
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		parts = append(parts, name+"="+arguments[name])
	}
	return fmt.Sprintf("%s; %s", strings.Join(parts, " "), strings.Join(translation.ReadAs, " "))
}

func TestTranslations(t *testing.T) {
	const (
		okx    = `okx spot_place_order "instId": "BTC-USDT", "tdMode": "cash", "sz": "5", `
		kraken = `kraken kraken_order_buy "pair": "XBTUSDT", "volume": "5", "acknowledged": true, `
		ccxt   = `ccxt create_order "account": "main", "symbol": "BTC/USDT", "side": "buy", `
		alpaca = `alpaca place_crypto_order "symbol": "BTC/USD", "side": "buy", "stop_price": null, `
	)
	for _, c := range []struct{ call, want string }{
		{okx + `"side": "buy", "ordType": "market"`,
			"notional=5 side=buy symbol=BTC-USDT; sz was read as a sum in USDT"},
		{okx + `"side": "BUY", "ordType": "Market"`, "notional=5 side=BUY symbol=BTC-USDT;"},
		{okx + `"side": "sell", "ordType": "market"`,
			"quantity=5 side=sell symbol=BTC-USDT; sz was read as a number of coins"},
		{okx + `"side": "buy", "ordType": "market", "tgtCcy": "base_ccy"`, "quantity=5 side=buy symbol=BTC-USDT;"},
		{okx + `"side": "sell", "ordType": "market", "tgtCcy": "quote_ccy"`, "notional=5 side=sell symbol=BTC-USDT;"},
		{okx + `"side": "buy", "ordType": "limit", "px": "9", "tgtCcy": "quote_ccy"`,
			"limit_price=9 quantity=5 side=buy symbol=BTC-USDT time_in_force=gtc;"},
		{okx + `"side": "buy", "ordType": "fok", "px": "9"`,
			"limit_price=9 quantity=5 side=buy symbol=BTC-USDT time_in_force=ioc;"},
		{okx + `"side": "buy", "ordType": "limit", "px": " "`, "blocked: px is required"},
		{okx + `"side": "buy", "ordType": "limit", "px": "null"`, "blocked: px is required"},
		{okx + `"side": "buy", "ordType": "market", "px": "9"`, `blocked: the argument "px"`},
		{okx + `"side": "buy", "ordType": "market", "tgtCcy": "absent"`, "blocked: tgtCcy must be"},
		{okx + `"side": "buy", "ordType": "market", "tgtCcy": ["base_ccy", "quote_ccy"]`,
			`blocked: the argument "tgtCcy.0"`},
		{okx + `"side": "buy", "ordType": "post_only", "px": "9"`,
			"blocked: ordType must be market or limit or ioc or fok"},
		{okx + `"side": "buy", "ordType": "market", "slTriggerPx": "9"`, "blocked: slOrdPx is required"},
		{okx + `"side": "buy", "ordType": "market", "validate": true`, `blocked: the argument "validate"`},
		{okx + `"side": "buy", "ordType": "market", "tdMode": "cross"`, "blocked: tdMode must be cash"},
		{okx + `"side": "buy", "ordType": "market", "tdMode": null`, "blocked: tdMode is required"},
		{okx + `"side": "buy", "ordType": "market", "instId": "BTC-USDT-SWAP"`, "blocked: instId"},
		{`okx spot_get_orders "begin": "1"`, "status=open; The answer is not filtered by: begin."},
		{kraken + `"price": "9"`, "limit_price=9 quantity=5 side=buy symbol=XBTUSDT time_in_force=gtc;"},
		{kraken + `"price": "9", "timeinforce": "IOC"`, "limit_price=9 quantity=5 side=buy symbol=XBTUSDT;"},
		{kraken + `"type": "market", "oflags": "fciq, viqc"`, "notional=5 side=buy symbol=XBTUSDT;"},
		{kraken + `"type": "market", "validate": "true"`, "dry_run=true quantity=5 side=buy symbol=XBTUSDT;"},
		{kraken + `"type": "market", "validate": 1`, "blocked: validate must be"},
		{kraken + `"type": "market", "leverage": "2"`, `blocked: the argument "leverage"`},
		{kraken + `"price": "9", "oflags": "post"`, "blocked: oflags must be"},
		{kraken + `"price": "+9"`, "blocked: price"},
		{kraken + `"userref": 7`, "blocked: price is required when type is limit or absent,"},
		{`kraken kraken_order_sell "pair": "XXBTZUSD", "volume": "5", "type": "stop-loss", "price": "9"`,
			"quantity=5 side=sell stop_price=9 symbol=XXBTZUSD; " +
				"volume was read as a number of coins, not a sum in USDT. " +
				"XXBTZUSD was read as BTCUSDT"},
		{`kraken kraken_order_cancel "txids": ["7"]`, "order_id_or_group=7;"},
		{`kraken kraken_order_cancel "txids": ["7", "8"]`, `blocked: the argument "txids.0"`},
		{ccxt + `"type": "market", "amount": 0.10000000000000000001, "cost": 5`,
			"quantity=0.10000000000000000001 side=buy symbol=BTC/USDT;"},
		{ccxt + `"type": "market", "cost": 5e2, "params": {"clientOrderId": "a"}`,
			"client_order_id=a notional=5e2 side=buy symbol=BTC/USDT;"},
		{ccxt + `"type": "market", "cost": 5, "params": {"test": true}`, `blocked: the argument "params.test"`},
		{ccxt + `"type": "market", "cost": 5, "params": {"clientOrderId": "a"}, "params.clientOrderId": "b"`,
			`blocked: the argument "params.clientOrderId" is given twice`},
		{ccxt + `"type": "limit", "cost": 5, "price": 9`, "blocked: amount is required"},
		{ccxt + `"note": "` + strings.Repeat("x", maxArgumentBytes) + `"`, "blocked: the arguments are larger"},
		{alpaca + `"notional": "5"`, "notional=5 side=buy symbol=BTC/USD time_in_force=gtc;"},
		{alpaca + `"qty": "5", "type": "limit", "limit_price": "9", "time_in_force": "ioc"`,
			"limit_price=9 quantity=5 side=buy symbol=BTC/USD;"},
		{alpaca + `"qty": "5", "type": "stop_limit", "limit_price": "9"`, "blocked: type must be"},
		{alpaca + `"qty": "5", "limit_price": "9"`, `blocked: the argument "limit_price"`},
	} {
		call := strings.SplitN(c.call, " ", 3)
		p, err := Load(call[0])
		if err != nil {
			t.Fatal(err)
		}
		got := spell(p.Tool(call[1]).Translate(json.RawMessage("{" + call[2] + "}")))
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%.200s\n got %s\nwant %s", c.call, got, c.want)
		}
	}
}

func TestALongNameOverAListIsRefused(t *testing.T) {
	_, err := Tool{}.Translate([]byte(`{"` + strings.Repeat("k", 300) + `": [1, 1]}`))
	if err == nil || !strings.Contains(err.Error(), "limit of 256 bytes") {
		t.Errorf("got %v, want a refusal of the name", err)
	}
}

func TestAWordOfAPresetHasALimit(t *testing.T) {
	for size, fits := range map[int]bool{1000: true, 1001: false} {
		if _, err := loadText(t, "pass: ["+strings.Repeat("a", size)+"]"); (err == nil) != fits {
			t.Errorf("a name of %d bytes: got %v", size, err)
		}
	}
}
