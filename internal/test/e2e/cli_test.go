package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"attest/internal/test/testkit"
)

// TestScripts runs each file of testdata.
func TestScripts(t *testing.T) {
	t.Parallel()
	params := scriptParams(t, func() *testkit.Home { return testkit.NewHome(t) })
	params.Dir = "testdata"
	testscript.Run(t, params)
}

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

type homeKey struct{}

func homeOf(ts *testscript.TestScript) *testkit.Home { return ts.Value(homeKey{}).(*testkit.Home) }

// scriptParams give each script a home of its own, attest on its PATH, and two more commands:
//
//	exits CODE ARG...   runs attest and expects that exit code
//	price COIN BID ASK  moves the exchange
func scriptParams(t *testing.T, newHome func() *testkit.Home) testscript.Params {
	binary := testkit.Binary(t)
	return testscript.Params{
		Setup: func(env *testscript.Env) error {
			home := newHome()
			env.Values[homeKey{}] = home
			env.Setenv("ATTEST_HOME", home.Path)
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			return nil
		},
		Cmds: map[string]scriptCommand{
			"exits": exits(binary),
			"price": func(ts *testscript.TestScript, _ bool, args []string) {
				homeOf(ts).Exchange.Set(args[0], args[1], args[2])
			},
		},
	}
}

func exits(binary string) scriptCommand {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		code := 0
		if err := ts.Exec(binary, args[1:]...); err != nil {
			exit, ran := err.(interface{ ExitCode() int })
			if !ran {
				ts.Fatalf("%v", err)
			}
			code = exit.ExitCode()
		}
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("the exit code is %d", code)
		}
	}
}

func TestEveryHelpEndsOnAnExample(t *testing.T) {
	t.Parallel()
	home := testkit.NewHome(t)
	commands := [][]string{nil, {"help"}}
	for i := 0; i < len(commands); i++ {
		exit := home.Run(append(commands[i], "--help")...)
		sections := strings.Split(strings.TrimSpace(exit.Stdout), "\n\n")
		name := strings.Join(commands[i], " ")
		last := sections[len(sections)-1]
		if exit.Code != 0 || !strings.HasPrefix(last, "Example:\n") || !strings.Contains(last, "attest "+name) {
			t.Errorf("attest %s --help exits %d and ends on:\n%s", name, exit.Code, last)
		}
		for _, sub := range subcommands(sections) {
			commands = append(commands, strings.Fields(name+" "+sub))
		}
	}
	if len(commands) < 20 {
		t.Errorf("found only %q", commands)
	}
}

// subcommands reads the lists that a help text has between its usage and its flags.
func subcommands(sections []string) (names []string) {
	listing := false
	for _, section := range sections {
		title, body, _ := strings.Cut(section, "\n")
		if title == "Flags:" {
			break
		}
		for line := range strings.Lines(body) {
			if listing {
				names = append(names, strings.Fields(line)[0])
			}
		}
		listing = listing || title == "Usage:"
	}
	return names
}
