package audit_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"attest/internal/audit"
	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

func audited(export string) error {
	_, err := audit.ReadExport(strings.NewReader(export), func(ledger.Entry) error { return nil })
	return err
}

func TestFormat1ImportsAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	crlf := strings.ReplaceAll(fixture(t), "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	must(t, err)
	for _, saved := range []string{
		fixture(t),
		"\uFEFF" + crlf,
		utf16,
		strings.ReplaceAll("\n"+fixture(t), "\n", " \n\n"),
		strings.TrimSpace(fixture(t)),
	} {
		folder := t.TempDir()
		run(t, folder, "", "verify").want(0, "nothing to verify")
		run(t, folder, saved, "import", "-").want(0, "18 entries with 6 fills", fixtureHead, "open orders")
		run(t, folder, "", "verify").want(0, "imported", fixtureHead)
		if again := run(t, folder, "", "export", "--format", "journal").want(0); again != fixture(t) {
			t.Errorf("exported again, it is:\n%s", again)
		}
	}
}

func TestADamagedExportImportsNothing(t *testing.T) {
	t.Parallel()
	export := fixture(t)
	reuseID := edit(4, `"terms"`, `"client_order_id":"first","terms"`)
	for want, damaged := range map[string]string{
		"line 4: entry 3: its hash":            strings.Replace(export, "50025", "40025", 1),
		"line 20: the closing line is missing": strings.Split(export, `{"entries"`)[0],
		"line 20: the closing line is {":       strings.Replace(export, `"entries":18`, `"entries":17`, 1),
		"line 19: entry 18 is cut short":       export[:len(export)-100],
		"line 21: it follows the closing line": export + export,
		"line 1: the file is empty":            "",
		"line 1: this is a CSV export":         run(t, imported(t, export), "", "export").want(0),
		"line 1: this JSON was reformatted":    strings.ReplaceAll(export, `":`, `": `),
		"line 1: this is not a journal":        "hello",
		"this version of attest reads only":    strings.Replace(export, ":1}", ":2}", 1),
		"line 2: it is longer than the limit":  audit.OpeningLine + "\n" + strings.Repeat("x", 2<<20),
		"cannot be an account's name":          exportOf(rechain(edit(1, "default", "../x")(textsOf(export)[:1]))),
		"line 5: entry 4: its client_order_id": exportOf(rechain(reuseID(textsOf(export)))),
	} {
		folder := t.TempDir()
		run(t, folder, damaged, "import", "-").want(1, "bad_file", want)
		run(t, folder, export, "import", "-").want(0, fixtureHead)
	}
}

func TestImportLeavesAnAccountThatExists(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	run(t, folder, fixture(t), "import", "-", "--account", "other").want(1, "holds account default")
	run(t, folder, "", "accounts", "create", "Default").want(0)
	run(t, folder, fixture(t), "import", "-").want(1, "account_exists", "--home")
	run(t, folder, "", "verify", "--account", "Default").want(0, "1 entry with 0 fills")
	run(t, folder, "", "verify", "--account", "other").want(1, "unknown_account")
}

func TestAChangeAnywhereInAnExportIsFound(t *testing.T) {
	t.Parallel()
	export := fixture(t)
	for i := 0; i < len(export)-1; i += 13 {
		if audited(export[:i]) == nil || audited(export[:i]+string(export[i]^1)+export[i+1:]) == nil {
			t.Fatalf("a cut or a flipped bit at byte %d passes", i)
		}
	}
}

// Each value of each entry is replaced in turn, and the chain made whole again.
func TestACraftedEntryIsRefusedOrAddsUp(t *testing.T) {
	t.Parallel()
	craftEachValue(t, textsOf(fixture(t)))
	if testkit.IsThorough() {
		craftEachValue(t, textsOf(fixture2(t)))
		craftEachValue(t, textsOf(fixture3(t)))
		craftEachValue(t, textsOf(fixture4(t)))
	}
}

func craftEachValue(t *testing.T, texts []string) {
	value := regexp.MustCompile(`:("[^"]*"|\d+|true|\{[^{}]*\}|\[.*\])[,}]`)
	for i, text := range texts {
		for at := strings.Index(text, `"data"`); ; {
			found := value.FindStringSubmatchIndex(text[at:])
			if found == nil {
				break
			}
			for _, crafted := range []string{`null`, `"0"`, `"-1"`, `"1e100"`, `{}`, `[]`} {
				export := exportOf(rechain(append(texts[:i:i], text[:at+found[2]]+crafted+text[at+found[3]:])))
				if err := audited(export); err == nil {
					if _, _, err := strangerVerifies(export); err != nil {
						t.Errorf("%s in place of %s passes, but: %v", crafted, text[at+found[2]:at+found[3]], err)
					}
				} else if _, ok := errors.AsType[*audit.BadLine](err); !ok {
					t.Fatal(err)
				}
			}
			at += found[2]
		}
	}
}

func TestExportOfATamperedLedgerFails(t *testing.T) {
	t.Parallel()
	folder := imported(t, fixture(t))
	tamper(t, folder, `UPDATE accounts SET state = json_set(state, '$.cash', '5')`)
	whole := run(t, folder, "", "export", "--format", "journal").want(1, "cash is recorded as 5", "exported whole")
	run(t, imported(t, whole), "", "verify").want(0, fixtureHead)

	tamper(t, folder, `DELETE FROM journal WHERE seq > 12`)
	run(t, folder, "", "export", "--format", "csv").want(1, "entry 13", "incomplete")
	partial := run(t, folder, "", "export", "--format", "journal").want(1, "entry 13", "incomplete")
	run(t, t.TempDir(), partial, "import", "-").want(1, "cut short after entry 12")
}

func TestCSVListsTheFillsOfEveryRun(t *testing.T) {
	t.Parallel()
	lines := strings.Split(run(t, imported(t, fixture(t)), "", "export").want(0), "\n")
	texts := textsOf(fixture(t))
	for i, want := range map[int]string{
		0: "time,run,order_id,symbol,side,quantity,price,notional,fee,realized_pnl,cash," +
			"priced_from,source,receipt,client_order_id,note",
		3: "2026-03-02T12:01:00Z,1,3,SOLUSDT,sell,2,94.9525,189.905,0.189905,-10.585005,9488.664745,candle,okx," +
			hashOf(texts[7])[:16] + ",,",
		6: "2026-03-02T12:02:00Z,2,7,SOLUSDT,buy,3,101.333333333333333333,304,0.304,0,2196.196,book,okx," +
			hashOf(texts[16])[:16] + ",first,",
		7: "",
	} {
		if lines[i] != want {
			t.Errorf("line %d is %s, want %s", i+1, lines[i], want)
		}
	}
}

func TestAHostileNoteStaysTextInTheCSV(t *testing.T) {
	t.Parallel()
	for note, want := range map[string]string{
		`=1+1`: `'=1+1`, `@SUM(A1)`: `'@SUM(A1)`, `+1`: `'+1`, `-2+3`: `'-2+3`,
		`\u0001\t =1`: `'   =1`, `\u200b=1`: "'\u200b=1",
		`a;=1`: `a;'=1`, `a\r\n=1`: `a  =1`, `\u001b[2J\u009b`: ` [2J `, `up 5%, \"dip\" - 買`: `up 5%, "dip" - 買`,
	} {
		must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
			s.Buy("SOL", fmt.Sprintf(`"quantity": 1, "client_order_id": "=id", "note": "%s"`, note)).Filled("")
			rows, err := csv.NewReader(strings.NewReader(run(t, string(s.Home), "", "export").want(0))).ReadAll()
			must(t, err)
			s.Expect(rows[1][14] == "'=id" && rows[1][15] == want,
				"the cells are %q, want the note %q", rows[1][14:], want)
		}))
	}
}

func TestAReplayAccountImportsWithoutItsCandles(t *testing.T) {
	t.Parallel()
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		path := filepath.Join(t.TempDir(), "sol.csv")
		const candles = "time,open,high,low,close\n" +
			"2024-01-01 00:00,9,9,9,9\n2024-01-01 00:01,9,9,7,8\n2024-01-01 00:02,8,8,8,8\n"
		must(t, os.WriteFile(path, []byte(candles), 0o600))
		files := []service.ReplayFile{{Coin: "SOL", Path: path}}
		_, _, err := s.Service.CreateReplay(s.Context, service.NewReplay{Name: "past", Files: files})
		s.Must(err)
		s.Who.Account = "past"
		s.Buy("SOL", `"quantity": 1, "stop_loss": 8`).Filled("")
		s.Do("advance", `"seconds": 60`).Has("orders.0.priced_from=candle")

		folder := t.TempDir()
		export := run(t, string(s.Home), "", "export", "--format", "journal", "--account", "past").want(0)
		run(t, folder, export, "import", "-").want(0, "does not hold its candles")
		run(t, folder, "", "status", "--account", "past").want(0, "the clock is at 2024-01-01T00:02:00Z")
	}))
}
