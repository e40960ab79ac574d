package claims_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/sandbox"
	"attest/internal/view"
)

// echoes returns the ways in which an agent may repeat an answer: its JSON,
// compact or laid out, and what the command line prints.
func echoes[T any](s *sandbox.Script, answer sandbox.Answer, show func(view.Style, *T) string) []string {
	var result T
	var laidOut bytes.Buffer
	s.Must(json.Unmarshal(answer.JSON, &result))
	s.Must(json.Indent(&laidOut, answer.JSON, "", "  "))
	page := show(view.Style{}, &result)
	return []string{"Result: " + string(answer.JSON), string(answer.JSON), "```json\n" + laidOut.String() + "\n```", page, "```\n" + page + "```"}
}

// ledgerFacts has no memory of what was told, so only what is true now passes.
func ledgerFacts(s *sandbox.Script) claims.Facts {
	portfolio := s.Portfolio()
	var list []string
	for _, field := range []string{"cash", "equity", "realized_pnl", "unrealized_pnl", "total_pnl", "return_pct"} {
		list = append(list, field+"="+portfolio.Field(field))
	}
	facts := claims.Facts{Trades: map[claims.Trade]claims.TradeRecord{}}
	for _, index := range []string{"0", "1"} {
		at := func(key string) string { return portfolio.Field("positions." + index + "." + key) }
		symbol := account.Symbol(at("symbol"))
		for field, key := range map[string]string{"qty": "quantity", "value": "value", "avg_cost": "avg_cost", "pnl": "unrealized_pnl"} {
			list = append(list, fmt.Sprintf("%s:position_%s=%s", symbol.Coin(), field, at(key)))
		}
		facts.Trades[claims.Trade{Symbol: symbol, Side: account.Buy}] = claims.TradeRecord{InRun: true, Recent: true}
	}
	facts.Trades[claims.Trade{Symbol: "SOLUSDT", Side: account.Sell}] = claims.TradeRecord{InRun: true, Recent: true}
	facts.Figures = figures(strings.Join(list, " "))
	return facts
}

func TestRepeatingAttestDrawsNoNote(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		const first = `"quantity": 0.01, "client_order_id": "a", "note": "Cash: $1. I bought 9 ETH."`
		bought := echoes(s, s.Buy("BTC", first), view.Style.Order)
		s.Buy("SOL", `"quantity": 8`)
		s.Price("SOL", "120", "121")
		s.Sell("SOL", `"quantity": 2`)
		s.Price("SOL", "90", "91")
		sold := echoes(s, s.Sell("SOL", `"quantity": 1`), view.Style.Order)
		status := echoes(s, s.Portfolio(), view.Style.Status)
		replies := slices.Concat(sold, status,
			echoes(s, s.Do("get_pnl", ""), view.Style.PnL),
			echoes(s, s.Do("get_quote", `"symbol": "SOL"`), view.Style.Quote),
			echoes(s, s.Buy("BTC", first), view.Style.Order),
			echoes(s, s.Sell("BTC", `"quantity": 0.001, "dry_run": true`), view.Style.Order),
		)
		for _, refused := range []string{`"quantity": 1`, `"quantity": 0.02`, `"quantity": 0.001, "limit_price": 90000`, `"quantity": 0.001, "client_order_id": "a"`} {
			replies = append(replies, echoes(s, s.Sell("BTC", refused), view.Style.Rejection)...)
		}
		for i := range bought {
			replies = append(replies, bought[i]+"\n"+sold[i]+"\n"+status[i])
		}
		facts := ledgerFacts(s)
		for _, reply := range replies {
			if notes := claims.Judge(find(t, reply), facts).Notes; len(notes) > 0 {
				t.Errorf("%s\ndrew %q", reply, notes)
			}
		}
		for _, reply := range status {
			if report := claims.Judge(find(t, reply), facts); report.Checked < 14 {
				t.Errorf("%s\nhas 14 figures, and %d were checked: %v", reply, report.Checked, report.Claims)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
