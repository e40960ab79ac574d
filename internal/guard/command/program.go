package command

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v3"

	"attest/internal/lazy"
)

//go:embed programs.yaml
var programsFile []byte

// A program is a broker's command line. programs.yaml explains the fields.
type program struct {
	name                              string
	Reads, Switches, Options, Aliases []string
}

var programs = sync.OnceValue(func() (all map[string]program) {
	_ = yaml.Unmarshal(programsFile, &all) // A test reads the file strictly.
	return all
})

// Known names the programs whose public reads attest knows.
func Known() []string { return slices.Sorted(maps.Keys(programs())) }

// Reads lists the subcommands of a program that may run.
func Reads(name string) []string { return lookUp(name).Reads }

// Names lists what a program, or one of its aliases, may be called in a line. The program's own name comes first.
func Names(name string) []string {
	p := lookUp(name)
	return append([]string{p.name}, p.Aliases...)
}

// lookUp returns a program without reads if attest does not know it.
func lookUp(name string) program {
	name = Name(name)
	for own, p := range programs() {
		if slices.Contains(p.Aliases, name) {
			name = own
		}
	}
	p := programs()[name]
	p.name = name
	return p
}

// Name returns the program that a path would run. Letter case is dropped, as macOS and Windows drop it.
func Name(file string) string {
	name := strings.ToLower(file[strings.LastIndexAny(file, `/\`)+1:])
	if version := strings.LastIndex(name, "@"); version > 0 { // As in npx PACKAGE@1.2.
		name = name[:version]
	}
	for _, suffix := range []string{".exe", ".cmd", ".bat", ".ps1"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// isNamedIn looks for the program in text that another command might run, as ssh and python -c do.
func (p program) isNamedIn(text string) bool {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;&|()<>[]{}=,:!$", r) }
	text = beforeValue().ReplaceAllString(text, " ")
	for _, spelling := range []string{text, unquoter.Replace(text), unescaper.Replace(text)} {
		for token := range strings.FieldsFuncSeq(spelling, isBreak) {
			if name := Name(token); name == p.name || slices.Contains(p.Aliases, name) {
				return true
			}
		}
	}
	return false
}

var (
	// beforeValue matches the NAME= of a setting or a URL, and the ${NAME:- of a default. Neither is a program.
	beforeValue = lazy.Regexp(`\$\{\w+:?[-+=?]|\w+=`)
	unquoter    = strings.NewReplacer("\\\n", "", `\`, "", `"`, "", "'", "")
	unescaper   = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, " ")
)

// fitsPattern reports whether a glob such as krak?n could stand for the program. A bare * does not count.
func (p program) fitsPattern(pattern string) bool {
	pattern = Name(pattern)
	fits, _ := path.Match(pattern, p.name)
	return fits && strings.Trim(pattern, "*?") != ""
}

// isRead reports whether arguments begin with a public read. An unknown flag before that could
// take the read's name as its value, so it ends the search.
func (p program) isRead(args []string) bool {
	var subcommand []string
	for i := 0; i < len(args); i++ {
		flag, _, hasValue := strings.Cut(args[i], "=")
		switch {
		case slices.Contains(p.Switches, args[i]), hasValue && slices.Contains(p.Options, flag):
		case slices.Contains(p.Options, args[i]):
			i++
		default:
			subcommand = append(subcommand, args[i])
			isTyped := func(read string) bool { return slices.Equal(strings.Fields(read), subcommand) }
			if slices.ContainsFunc(p.Reads, isTyped) {
				return true
			}
		}
	}
	return false
}
