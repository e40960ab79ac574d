package audit_test

import (
	"slices"
	"strings"
	"testing"
)

func TestFormat4ImportsWhole(t *testing.T) {
	t.Parallel()
	if cash := importsWhole(t, fixture4(t), "24 entries"); cash.FloatString(2) != "9707.53" {
		t.Errorf("the cash is %s", cash.FloatString(2))
	}
}

func TestVerifyWorksOutOpensSplitsAndDividendsAgain(t *testing.T) {
	t.Parallel()
	twice := func(seq int) func([]string) []string {
		return func(texts []string) []string { return slices.Insert(texts, seq, texts[seq-1]) }
	}
	for want, forge := range map[string]func([]string) []string{
		"entry 3: reserved is recorded as 800":                 edit(3, `"900.540045"`, `"800"`),
		"entry 6: price is recorded as 200.1":                  edit(6, `"204.102"`, `"200.1"`),
		"entry 6: it names rules 2":                            edit(6, `"rules":4`, `"rules":2`),
		"entry 10: it fills at a price that only marks":        edit(10, `"source"`, `"basis":"last_close","source"`),
		"entry 13: quantity is recorded as 6.61764706":         edit(13, `"6.61764705"`, `"6.61764706"`),
		"entry 14: it is no split that the books are yet":      twice(13),
		"entry 15: amount is recorded as 2.3161764675":         edit(15, `"0.35"`, `"0.53"`),
		"entry 16: it is no dividend that a position is yet":   twice(15),
		"entry 17: price is recorded as 129.5 but works out t": edit(17, `"opens_session":true,`, ``),
	} {
		if err := audited(exportOf(rechain(forge(textsOf(fixture4(t)))))); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
