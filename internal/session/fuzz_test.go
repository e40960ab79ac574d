package session

import (
	"encoding/json"
	"testing"
)

// However often what was read is added up, the sum can be read in turn.
func FuzzParseSeen(f *testing.F) {
	f.Add(`{"orders":[{"symbol":"BTC-PERP","side":"buy","order_id":"7"},{"symbol":"A","refused":"kill_switch"}],` +
		`"figures":["9.5","-1e-8"],"missed_orders":true}`)
	f.Fuzz(func(t *testing.T, text string) {
		seen, err := ParseSeen([]byte(text))
		if err != nil {
			return
		}
		for range 10 {
			seen.Add(seen)
		}
		sum, _ := json.Marshal(seen)
		if _, err := ParseSeen(sum); err != nil {
			t.Errorf("the sum of %s %v", text, err)
		}
	})
}
