package preset

import (
	"encoding/json"
	"slices"
	"testing"
)

func FuzzPreset(f *testing.F) {
	for name, arguments := range map[string]string{
		"okx":    `{"instId": "BTC-USDT", "tdMode": "cash", "side": "buy", "ordType": "market", "sz": "5"}`,
		"kraken": `{"pair": "XBTUSD", "volume": 5e2, "price": "9", "oflags": "viqc,fciq", "validate": true}`,
		"ccxt": `{"symbol": "BTC/USDT", "side": "sell", "type": "market", "cost": 5, ` +
			`"params": {"clientOrderId": ["a"]}}`,
		"alpaca":  `{"symbol": "BTC/USD", "side": "buy", "qty": null, "notional": "5", "stop_price": ""}`,
		"bybit":   `{"category": "spot", "symbol": "BTCUSDT", "side": "Buy", "orderType": "Market", "qty": "5"}`,
		"binance": `{"symbol": "BTCUSDT", "side": "BUY", "type": "MARKET", "quoteOrderQty": 5}`,
	} {
		text, err := read(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text, arguments)
	}
	f.Add([]byte("pass: [a]\n"+
		"answer: {b: {operation: cancel_order, match: {c: '.+'}, each: {c: {any: {take: {order_id: c}}}}}}"),
		`{"c": "1, 2"}`)

	f.Fuzz(func(t *testing.T, text []byte, arguments string) {
		p, err := parse(text)
		if err != nil {
			return
		}
		for name, tool := range p.tools {
			if tool.Pass && (tool.Operation != "" || tool.Advice != "") {
				t.Fatalf("%q passes, although it is answered or blocked: %+v", name, tool)
			}
			translation, err := tool.Translate(json.RawMessage(arguments))
			if err != nil {
				continue
			}
			for argument, value := range argumentsOf(translation) {
				if value == "" || !slices.Contains(ArgumentsOf(tool.Operation), argument) {
					t.Errorf("%q gives %s the argument %s=%q", name, tool.Operation, argument, value)
				}
			}
		}
	})
}
