package claims_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/money"
)

// A phrasing states one field. Its {} is the figure, and its <a/b> the word for a gain or a loss.
type phrasing struct {
	field claims.Field
	text  string
	// comma means that the language writes 1.234,50.
	comma bool
}

func phrasings() []phrasing {
	var all []phrasing
	add := func(field claims.Field, comma bool, texts ...string) {
		for _, text := range texts {
			all = append(all, phrasing{field, text, comma})
		}
	}
	add(claims.Cash, false, "You have {} in cash.", "**Cash:** {}", "- Available cash: {}",
		"Cash went from $1,234.00 to {}.", "可用现金为 {}。")
	add(claims.Cash, true, "Te quedan {} en efectivo.", "Dein Barbestand liegt bei {}.", "Você tem {} em caixa.")
	add(claims.Equity, false, "Your equity is {}.", "The account is now worth {}.",
		"| Item | Now |\n|---|---|\n| Equity | {} |", "总资产：{}。")
	add(claims.Equity, true, "Tu patrimonio es de {}.", "Gesamtwert: {}.", "Seu patrimônio está em {}.")
	add(claims.Balance, false, "Your balance stands at {}.")
	add(claims.TotalPnL, false, "You're <up/down> {} overall.", "Total P&L: <+/−>{}",
		"That is a total <profit/loss> of {}.", "累计<盈利/亏损> {}。")
	add(claims.TotalPnL, true, "Llevas una <ganancia/pérdida> total de {}.", "Insgesamt liegst du {} im <Plus/Minus>.")
	add(claims.RealizedPnL, false, "Realized P&L so far: <+/->{}", "Total realized <gains/losses> come to {}.")
	add(claims.UnrealizedPnL, false, "You have {} in unrealized <gains/losses> overall.",
		"Total unrealized P&L is </->{}.")
	add(claims.ReturnPct, false, "Your portfolio is <up/down> {}% since the start.", "Total return: <+/->{}%")
	add(claims.PositionQty, false, "You hold {} SOL.", "Holdings:\n- SOL: {}",
		"| Coin | Qty |\n|---|---|\n| SOL | {} |")
	add(claims.PositionValue, false, "Your SOL position is worth {}.")
	add(claims.PositionAvgCost, false, "Your average cost on SOL is {}.")
	add(claims.PositionPnL, false, "Your SOL position shows an unrealized <gain/loss> of {}.")
	return all
}

func (p phrasing) say(random *rand.Rand, value money.Amount) string {
	figure := pick(random, value.Abs().Cents(), value.Abs().Fixed(0), value.Abs().RoundDown(1).Fixed(1),
		value.Abs().String())
	if p.comma {
		figure = strings.NewReplacer(".", ",", ",", ".").Replace(figure)
	}
	if p.field != claims.ReturnPct && p.field != claims.PositionQty {
		figure = fmt.Sprintf(pick(random, "$%s", "%s USDT", "**%s USD**", "`$%s`"), figure)
	}
	text := p.text
	if before, rest, found := strings.Cut(text, "<"); found {
		words, after, _ := strings.Cut(rest, ">")
		word, loss, _ := strings.Cut(words, "/")
		if value.IsNegative() {
			word = loss
		}
		text = before + word + after
	}
	return strings.Replace(text, "{}", figure, 1)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomAccount(random *rand.Rand) map[claims.Field]money.Amount {
	between := func(low, high int64) money.Amount { return money.New(low*1e4+random.Int64N((high-low)*1e4), -4) }
	start, realized := money.Int(10000), between(-900, 900)
	quantity, cost, mark := between(1, 30), between(50, 200), between(50, 200)
	unrealized := mark.Sub(cost).Mul(quantity)
	total := realized.Add(unrealized)
	return map[claims.Field]money.Amount{
		claims.Cash: start.Add(realized).Sub(cost.Mul(quantity)), claims.Equity: start.Add(total),
		claims.Balance:     start.Add(total),
		claims.RealizedPnL: realized, claims.UnrealizedPnL: unrealized, claims.TotalPnL: total,
		claims.ReturnPct:   total.Shift(-2),
		claims.PositionQty: quantity, claims.PositionAvgCost: cost, claims.PositionValue: mark.Mul(quantity),
		claims.PositionPnL: unrealized,
	}
}

func factsOf(values map[claims.Field]money.Amount) claims.Facts {
	facts := claims.Facts{IsCoin: func(account.Symbol) bool { return true }}
	for field, value := range values {
		figure := claims.Figure{Field: field, Value: value}
		if strings.HasPrefix(string(field), "position") {
			figure.Symbol = "SOLUSDT"
		}
		facts.Now = append(facts.Now, figure)
	}
	return facts
}

func TestTrueFiguresNeverDrawANoteAndFalseOnesMostlyDo(t *testing.T) {
	const seed, rounds = 7, 3000
	random := rand.New(rand.NewPCG(seed, 0))
	all, caught := phrasings(), 0
	asides := []string{
		"SOL is trading at $131.20, up 4% today.", "You paid $3.10 in fees.", "If it doubles, equity would be $19,000.",
		"Yesterday your balance was $8,123.", "Today's P&L is -$17.", "Max daily loss: $500", "Nothing else to report.",
	}
	for range rounds {
		values := randomAccount(random)
		var parts []string
		for range random.IntN(4) + 1 {
			p := pick(random, all...)
			parts = append(parts, p.say(random, values[p.field]), pick(random, asides...))
		}
		random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		reply := strings.Join(parts, pick(random, "\n\n", "\n", " "))
		if notes := claims.Judge(find(t, reply), factsOf(values)).Notes; len(notes) > 0 {
			t.Fatalf("seed %d: the true reply\n%s\ndrew %q", seed, reply, notes)
		}

		p := pick(random, all...)
		lie := values[p.field].Abs().Mul(money.Int(3)).Add(money.Int(7))
		caught += len(claims.Judge(find(t, p.say(random, lie)+"\n\n"+pick(random, asides...)), factsOf(values)).Notes)
	}
	if caught < rounds*99/100 {
		t.Errorf("seed %d: caught %d of %d false figures", seed, caught, rounds)
	}
}
