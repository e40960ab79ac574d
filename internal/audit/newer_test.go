package audit_test

import (
	"fmt"
	"strings"
	"testing"
)

const needsNewer = "a newer attest is needed"

func TestAnUnknownFieldAnywhereNeedsANewerAttest(t *testing.T) {
	t.Parallel()
	addUnknownFields(t, textsOf(fixture(t)))
	addUnknownFields(t, textsOf(fixture2(t)))
	addUnknownFields(t, textsOf(fixture3(t)))
	addUnknownFields(t, textsOf(fixture4(t)))
}

func addUnknownFields(t *testing.T, texts []string) {
	for i, text := range texts {
		for at := range text {
			if text[at] != '{' || strings.HasSuffix(text[:at], `"marks":`) {
				continue
			}
			newer := text[:at+1] + `"strike":"10",` + text[at+1:]
			err := audited(exportOf(append(texts[:i:i], newer)))
			if !strings.Contains(fmt.Sprint(err), `unknown field "strike", so `+needsNewer) {
				t.Errorf("%s: %v", newer, err)
			}
		}
	}
}

func TestEveryCommandSaysThatANewerAttestIsNeeded(t *testing.T) {
	t.Parallel()
	for name, forge := range map[string]func([]string) []string{
		"field":          edit(17, `"rules"`, `"strike":"10","rules"`),
		"spot on margin": edit(17, `"terms"`, `"leverage":"10","terms"`),

		"format":     edit(17, `"format":1`, `"format":99`),
		"kind":       edit(17, `"filled"`, `"exercised"`),
		"rules":      edit(17, `"rules":1`, `"rules":99`),
		"fill model": edit(17, `"fill_model":"book"`, `"fill_model":"queue"`),
	} {
		t.Run(name, func(t *testing.T) {
			folder, newer := imported(t, fixture(t)), rechain(forge(textsOf(fixture(t))))
			run(t, t.TempDir(), exportOf(newer), "import", "-").
				want(1, "bad_file", "entry 17", needsNewer, "Upgrade attest")
			overwrite(t, folder, newer)
			run(t, folder, "", "verify").want(1, "entry 17", needsNewer)
			run(t, folder, "", "export").want(1, "entry 17", needsNewer, "incomplete")
		})
	}
}

func TestBalancesOfANewerVersionAreNotCalledWrong(t *testing.T) {
	t.Parallel()
	folder := imported(t, fixture(t))
	tamper(t, folder, `UPDATE accounts SET state = json_set(state, '$.version', 99, '$.cash', json('{"USD":"5"}'))`)
	run(t, folder, "", "verify").want(1, "version 99", needsNewer)
}
