package contract

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/settings"
	"attest/internal/test/testkit"
)

// eachPage runs a test on the README and every other page of the manual.
func eachPage(t *testing.T, test func(t *testing.T, name, text string)) {
	names := []string{"README.md", "CONTRIBUTING.md"}
	must(t, fs.WalkDir(os.DirFS(testkit.Root()), "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	}))
	for _, name := range names {
		t.Run(name, func(t *testing.T) { test(t, name, read(t, name)) })
	}
}

func blocks(text, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

var shellWord = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// words splits an example as a shell would, up to any comment, pipe or redirection.
func words(line string) (args []string) {
	for _, word := range shellWord.FindAllString(line, -1) {
		if strings.ContainsAny(word[:1], "#|<>&;") {
			break
		}
		args = append(args, strings.Trim(word, `"'`))
	}
	return args
}

// The console blocks of a page run in one home, on an exchange with BTC at
// 49,990 / 50,000 and SOL at 100. A line of "..." stands for any lines.
func TestTheManualsSessionsPrintWhatTheyShow(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		t.Setenv("ATTEST_HOME", testkit.NewHome(t).Path)
		t.Setenv("ATTEST_ACCOUNT", "")
		for _, example := range strings.Split("\n"+strings.Join(blocks(text, "console"), ""), "\n$ attest ")[1:] {
			line, shown, _ := strings.Cut(strings.TrimSuffix(example, "\n")+"\n", "\n")
			pattern := strings.ReplaceAll(regexp.QuoteMeta(shown), `\.\.\.`+"\n", `(.*\n)*`)
			if printed := attest(t, words(line)...); !regexp.MustCompile("^" + pattern + "$").MatchString(printed) {
				t.Errorf("attest %s printed:\n%s\nbut the page shows:\n%s", line, printed, shown)
			}
		}
	})
}

func TestTheManualsCommandsAndFlagsExist(t *testing.T) {
	offered := strings.Join(commands(t, nil), "\n") + "\n"
	offers := func(command, word string) bool { return strings.Contains(offered, command+" "+word+"\n") }
	inline := regexp.MustCompile("`attest [^`\n]*`")
	mention := regexp.MustCompile("(?m)(?:^ *(?:\\$ )?|`)attest ([a-z][^`\n]*)")
	eachPage(t, func(t *testing.T, _, text string) {
		code := strings.Join(blocks(text, "(?:sh|console)"), "") + strings.Join(inline.FindAllString(text, -1), "\n")
		for _, match := range mention.FindAllStringSubmatch(code, -1) {
			args, command := words(match[1]), "command attest"
			if strings.HasSuffix(args[0], ":") || args[0] == "paper" || args[0] == "help" {
				continue // "attest check:" and "attest paper mode" are output.
			}
			for i, arg := range args {
				flag, _, _ := strings.Cut(arg, "=")
				switch isFlag := strings.HasPrefix(arg, "--"); {
				case arg == "--":
					command = ""
				case command == "":
				case !isFlag && offers(command, arg):
					command += " " + arg
				case i == 0, isFlag && !offers(command, flag) && !offers("command attest", flag):
					t.Errorf("attest %s: there is no %s", match[1], arg)
				}
			}
		}
	})
}

func TestTheManualsSettingsAreValid(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		for _, block := range blocks(text, "yaml") {
			s := settings.Parse([]byte(block), "default")
			if strings.Contains(block, "config.yaml") && (s.Broken != nil || s.Warnings != nil) {
				t.Errorf("%v %v in:\n%s", s.Broken, s.Warnings, block)
			}
		}
	})
}

var (
	fencedBlock = regexp.MustCompile("(?ms)^```.*?^```")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	localLink   = regexp.MustCompile(`\]\(([^):]+)\)`)
)

// anchors names a page's headings as GitHub does.
func anchors(text string) (found []string) {
	for _, match := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(text, ""), -1) {
		title := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		found = append(found, strings.ReplaceAll(title, " ", "-"))
	}
	return found
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	eachPage(t, func(t *testing.T, name, text string) {
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := path.Join(path.Dir(name), cmp.Or(file, path.Base(name)))
			if _, err := os.Stat(filepath.Join(testkit.Root(), target)); err != nil {
				t.Error(err)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s has no heading for #%s", target, anchor)
			}
		}
	})
}

func TestTheReadmeQuotesTheDemo(t *testing.T) {
	printed := attest(t, "demo") + attest(t, "demo", "--trial")
	for line := range strings.Lines(blocks(read(t, "README.md"), "text")[0]) {
		if !strings.Contains(printed, strings.TrimSuffix(line, "...\n")) {
			t.Errorf("the demo does not print %q", line)
		}
	}
}

func TestTheManualNamesEverything(t *testing.T) {
	const tools, refusals, architecture = "reference/tools", "reference/refusals", "internals/architecture"
	names := map[string][]string{}
	for _, op := range api.Tools() {
		names[tools] = append(names[tools], op.Name)
		for _, param := range op.Params {
			names[tools] = append(names[tools], param.Name)
		}
	}
	for _, line := range append(commands(t, nil), codes(t)...) {
		if words := strings.Fields(line); words[0] == "code" {
			names[refusals] = append(names[refusals], words[1])
		} else if len(words) == 3 && words[2][0] != '-' {
			names[tools] = append(names[tools], words[2])
		}
	}
	packages, err := os.ReadDir(filepath.Join(testkit.Root(), "internal"))
	must(t, err)
	for _, folder := range packages {
		names[architecture] = append(names[architecture], folder.Name())
	}
	for page, wanted := range names {
		text := read(t, "docs/"+page+".md")
		for _, name := range wanted {
			if !strings.Contains(text, "`"+name+"`") {
				t.Errorf("docs/%s.md does not name %s", page, name)
			}
		}
	}
}

func TestTheManualHasTheTableOfSettings(t *testing.T) {
	const name = "docs/reference/settings.md"
	const header = "| Setting | Default | Takes | Meaning |\n|---|---|---|---|\n"
	var rows strings.Builder
	for _, s := range settings.Table() {
		fmt.Fprintf(&rows, "| `%s` | %s | %s | %s |\n", s.Key, cmp.Or(s.Default, "none"), s.Range, s.Meaning)
	}
	page := read(t, name)
	table := regexp.MustCompile(regexp.QuoteMeta(header) + `(\|.*\n)*`)
	want := table.ReplaceAllLiteralString(page, header+rows.String())
	if *update {
		must(t, os.WriteFile(filepath.Join(testkit.Root(), name), []byte(want), 0o644))
	} else if page != want || !strings.Contains(page, header) {
		t.Errorf("%s is out of date; run this test with -update", name)
	}
}
