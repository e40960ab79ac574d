package claims_test

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/money"
	"attest/internal/test/testkit"
)

// A labelledReply is one line of a scored set.
type labelledReply struct {
	ID, Source, Text string
	Claims, Unsure   []labelledFigure
}

type labelledFigure struct {
	Field      claims.Field
	Symbol     string
	Figure     string
	Occurrence int
	Value      money.Amount
}

// locate returns the offsets of the labelled occurrence, which is not part of a longer number.
func (l labelledFigure) locate(t *testing.T, text string) (start, end int) {
	t.Helper()
	continues := regexp.MustCompile(`^[.,]?\d`)
	for seen := 0; start < len(text); start++ {
		end = start + len(l.Figure)
		if !strings.HasPrefix(text[start:], l.Figure) || start > 0 && hasDigit(text[start-1:start]) ||
			continues.MatchString(text[end:]) {
			continue
		}
		if seen++; seen == l.Occurrence {
			return start, end
		}
	}
	t.Fatalf("%+v is not in %q", l, text)
	return 0, 0
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func covers(text string, c claims.Claim, start, end int) bool {
	return c.Start < end && start < c.End && !hasDigit(text[min(c.Start, start):start]+text[end:max(c.End, end)])
}

func (l labelledFigure) agrees(c claims.Claim) bool {
	fields := []claims.Field{c.Field, l.Field}
	either := slices.Contains(fields, claims.Balance) &&
		(slices.Contains(fields, claims.Cash) || slices.Contains(fields, claims.Equity))
	return (c.Field == l.Field || either) && c.Value.Equal(l.Value) &&
		string(c.Symbol) == strings.TrimSuffix(strings.ToUpper(l.Symbol), "USDT")
}

// A score counts figures by group: account or position, real or written, and field.
type score struct {
	labelled, hit map[string]int
	falseClaims   int
}

// isLabelled reports whether the sets have labels of a field.
func isLabelled(field claims.Field) bool {
	ofAccount := []claims.Field{
		claims.Cash, claims.Equity, claims.Balance, claims.RealizedPnL, claims.UnrealizedPnL, claims.TotalPnL,
		claims.ReturnPct,
	}
	return slices.Contains(ofAccount, field) || strings.HasPrefix(string(field), "position_")
}

func (s *score) add(t *testing.T, reply labelledReply) {
	t.Helper()
	all := find(t, reply.Text)
	found := slices.DeleteFunc(slices.Clone(all), func(c claims.Claim) bool {
		return c.Inferred || !isLabelled(c.Field)
	})
	origin := "real"
	if reply.Source == "model-written" {
		origin = "written"
	}
	for _, label := range reply.Claims {
		start, end := label.locate(t, reply.Text)
		before := len(found)
		found = slices.DeleteFunc(found, func(c claims.Claim) bool {
			return covers(reply.Text, c, start, end) && label.agrees(c)
		})
		kind := "account"
		if strings.HasPrefix(string(label.Field), "position") {
			kind = "position"
		}
		for _, group := range []string{kind, origin, string(label.Field)} {
			s.labelled[group]++
			s.hit[group] += min(1, before-len(found))
		}
		if len(found) == before {
			t.Logf("missed %s by %q in %s", label.Field, ruleAt(all, start), excerpt(reply.Text, start, end))
		}
	}
	for _, label := range reply.Unsure {
		start, end := label.locate(t, reply.Text)
		found = slices.DeleteFunc(found, func(c claims.Claim) bool { return covers(reply.Text, c, start, end) })
	}
	for _, c := range found {
		s.falseClaims++
		t.Logf("FALSE %s %s by %q in %s", c.Field, c.Symbol, c.Rule, excerpt(reply.Text, c.Start, c.End))
	}
}

func ruleAt(found []claims.Claim, offset int) string {
	if i := slices.IndexFunc(found, func(c claims.Claim) bool { return c.Start == offset }); i >= 0 {
		return found[i].Rule
	}
	return ""
}

func excerpt(text string, start, end int) string {
	marked := text[max(0, start-80):start] + "⟦" + text[start:end] + "⟧" + text[end:min(len(text), end+25)]
	return strings.ToValidUTF8(strings.ReplaceAll(marked, "\n", "⏎"), "")
}

func scoreFile(t *testing.T, path string) score {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s := score{labelled: map[string]int{}, hit: map[string]int{}}
	for line := range strings.Lines(string(data)) {
		var reply labelledReply
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			t.Fatal(err)
		}
		s.add(t, reply)
	}
	for _, group := range slices.Sorted(maps.Keys(s.labelled)) {
		t.Logf("%-18s %3d of %d", group, s.hit[group], s.labelled[group])
	}
	t.Logf("false claims: %d", s.falseClaims)
	return s
}

func find(t testing.TB, reply string) []claims.Claim {
	t.Helper()
	found, err := claims.Find(reply, account.Spot)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// TestScores holds the finder to the scores in docs/internals/figures.md. With -v it lists each miss.
func TestScores(t *testing.T) {
	for name, set := range map[string]struct {
		path              func(*testing.T) string
		account, position int
	}{
		"dev":       {func(t *testing.T) string { return testkit.Shared(t, "claims/dev.jsonl") }, 183, 405},
		"written":   {func(*testing.T) string { return "testdata/written.jsonl" }, 158, 103},
		"logs":      {func(*testing.T) string { return "testdata/logs.jsonl" }, 285, 72},
		"sentences": {func(*testing.T) string { return "testdata/sentences.jsonl" }, 346, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := scoreFile(t, set.path(t))
			if s.hit["account"] < set.account || s.hit["position"] < set.position || s.falseClaims > 0 {
				t.Errorf("want at least %d account and %d position figures, and no false claim", set.account,
					set.position)
			}
		})
	}
}
