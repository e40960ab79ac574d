package account_test

import (
	"reflect"
	"slices"
	"testing"

	"attest/internal/account"
	"attest/internal/money"
)

// Ledgers hold these bytes, so the cases are only ever added to.
func TestKeysStayAsReleased(t *testing.T) {
	for text, want := range map[string]string{
		"buy usd=1500.50":                     "buy 1,500.5 USDT of SOL",
		"sell all stop=90":                    "sell all SOL, stop 90",
		"buy 1234.00000001 ETH limit=1e3 gtc": "buy 1,234.00000001 ETH, limit 1,000, until cancelled",
		"buy 2 loss=95 profit=1100":           "buy 2 SOL, stop-loss 95, take-profit 1,100",
	} {
		if got := request(text).Key(); got != want {
			t.Errorf("the key of %s is %q, not %q", text, got, want)
		}
	}
}

// A field that is added to Request fails here until Key has it.
func TestEveryTradingFieldChangesTheKey(t *testing.T) {
	notTrading := []string{"ClientOrderID", "Note", "Group"}
	base := account.Request{Symbol: sol, Side: account.Buy}
	owners := map[string]string{base.Key(): "no field"}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[account.Request]()) {
		if field.Anonymous {
			continue // Its fields follow.
		}
		var samples []any
		switch field.Type.Kind() {
		case reflect.Bool:
			samples = []any{true}
		case reflect.String:
			samples = []any{"ETHUSDT", "BTCUSDT"}
		default:
			samples = []any{money.Int(7), n("7.000000000000000001")}
		}
		for _, sample := range samples {
			changed := base
			reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(sample).Convert(field.Type))
			other, taken := owners[changed.Key()]
			if taken != slices.Contains(notTrading, field.Name) {
				t.Errorf("%s = %v gives the key %q, shared with: %q", field.Name, sample, changed.Key(), other)
			}
			owners[changed.Key()] = field.Name
		}
	}
}
