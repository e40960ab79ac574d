package claims

import (
	"strings"
	"testing"
	"testing/fstest"

	"attest/internal/account"
)

func withTable(t *testing.T, table string) (*lexicon, error) {
	t.Helper()
	base, err := wordFiles.ReadFile(baseTable)
	if err != nil {
		t.Fatal(err)
	}
	return readLexicon(fstest.MapFS{baseTable: {Data: base}, "words/it.yaml": {Data: []byte(table)}}, account.Spot)
}

func TestANewLanguageNeedsOnlyATable(t *testing.T) {
	lex, err := withTable(t, "decimal_comma: true\nroles:\n  owner: il tuo\n  balance: saldo\n"+
		"  copula: è di\n  supposed: se\n")
	if err != nil {
		t.Fatal(err)
	}
	found := lex.find("Il tuo saldo è di 9.500 USDT. Se il tuo saldo è di 100 USDT, fermati.")
	if len(found) != 2 || found[1].Field != "" || found[0].Field != Balance || found[0].Value.String() != "9500" {
		t.Errorf("found %+v", found)
	}
}

func TestAMisspeltRoleIsNamed(t *testing.T) {
	_, err := withTable(t, "roles:\n  ballance: saldo\n")
	if err == nil || !strings.Contains(err.Error(), `words/it.yaml: there is no role "ballance"`) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLoadLexicon(b *testing.B) {
	for b.Loop() {
		if _, err := readLexicon(wordFiles, account.Spot); err != nil {
			b.Fatal(err)
		}
	}
}
