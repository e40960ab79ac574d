package api_test

import (
	"encoding/json"
	"math"
	"testing"

	"attest/internal/api"
	"attest/internal/money"
)

// Whatever a value is read as, it is in its range or the call is refused.
func FuzzArgumentValues(f *testing.F) {
	for _, seed := range []string{
		`"#12"`, `1e3`, `"$1,000.50"`, `"2.5%"`, `"2026-01-31T14:00:00+01:00"`, `9223372036854775807`, `["a"]`, `null`,
		`"9999-12-31T23:30:00-01:00"`, `"0000-01-01T00:30:00+01:00"`,
	} {
		f.Add(seed)
	}
	op := api.Operation{Name: "any", Params: []api.Param{{Name: "from"}}}
	f.Fuzz(func(t *testing.T, value string) {
		for kind, isInRange := range map[string]func(a *api.Arguments) bool{
			"cursor": func(a *api.Arguments) bool { return a.Count("from", 1, math.MaxInt64) >= 1 },
			"amount": func(a *api.Arguments) bool {
				amount := a.Positive("from")
				return amount.IsPositive() && !amount.Above(money.New(1, 18))
			},
			"percentage": func(a *api.Arguments) bool {
				percent := a.Percent("from", 100)
				return percent.IsPositive() && !percent.Above(money.Int(100))
			},
			"time that can be stored": func(a *api.Arguments) bool {
				from, _ := a.Period()
				_, err := json.Marshal(from)
				return err == nil
			},
		} {
			a, _ := op.Read(json.RawMessage(`{"from":` + value + `}`))
			if !isInRange(a) && a.Has("from") && a.Refusal() == nil {
				t.Errorf("%s passes for a %s", value, kind)
			}
		}
	})
}

// A download reads a server's candles, and writes them out again.
func FuzzCandle(f *testing.F) {
	f.Add(`["2026-01-31T14:00:00Z","1","3","0.5","2",null]`)
	f.Add(`["2026-01-31T14:00:00Z","1","3","0.5","2","1e3"]`)
	f.Fuzz(func(t *testing.T, text string) {
		var candle, again api.Candle
		if json.Unmarshal([]byte(text), &candle) != nil {
			return
		}
		written, err := json.Marshal(candle)
		if err != nil {
			return // Go reads some offsets from UTC that it will not write.
		}
		err = json.Unmarshal(written, &again)
		if rewritten, _ := json.Marshal(again); err != nil || string(rewritten) != string(written) {
			t.Errorf("%s became %s, and then %s (%v)", text, written, rewritten, err)
		}
	})
}
