package command

import (
	"io"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// spellings returns what a word may become. Variables and substitutions count as empty, since
// their own words are looked at separately.
func spellings(word *syntax.Word) []string {
	var written strings.Builder // An expansion loses the backslashes of a Windows path.
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			written.WriteString(literal.Value)
		} else {
			written.WriteByte(' ')
		}
	}
	config := &expand.Config{
		CmdSubst:  func(io.Writer, *syntax.CmdSubst) error { return nil },
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil },
	}
	fields, err := expand.Fields(config, word)
	if err != nil {
		var source strings.Builder
		_ = syntax.NewPrinter().Print(&source, word) // A builder takes any write.
		fields = []string{source.String()}
	}
	return append(fields, written.String())
}

// fixed returns the text of a word that nothing outside the line can change.
func fixed(word *syntax.Word) (text string, ok bool) {
	if !areFixed(word.Parts, false) {
		return "", false
	}
	fields, err := expand.Fields(nil, word)
	if err != nil || len(fields) != 1 {
		return "", false
	}
	return fields[0], true
}

func areFixed(parts []syntax.WordPart, quoted bool) bool {
	return !slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.Lit:
			return !quoted && strings.ContainsAny(part.Value, "*?[") && part.Value != "["
		case *syntax.DblQuoted:
			return !areFixed(part.Parts, true)
		case *syntax.SglQuoted:
			return false
		}
		return true
	})
}

// fixedStart returns the text of the words before the first that is not fixed.
func fixedStart(words []*syntax.Word) (texts []string) {
	for _, word := range words {
		text, ok := fixed(word)
		if !ok {
			break
		}
		texts = append(texts, text)
	}
	return texts
}

// programOf returns the name of the program that a command's first word runs, or "" if that
// depends on something outside the line. The folder may depend on it, as in "$HOME/bin/kraken".
func programOf(word *syntax.Word) string {
	if text, ok := fixed(word); ok {
		return Name(text)
	}
	last := word.Parts[len(word.Parts)-1]
	if quoted, ok := last.(*syntax.DblQuoted); ok && len(quoted.Parts) > 0 {
		last = quoted.Parts[len(quoted.Parts)-1]
	}
	end, ok := last.(*syntax.Lit)
	if !ok || !strings.Contains(end.Value, "/") || strings.ContainsAny(end.Value, `*?[{\`) {
		return ""
	}
	return Name(end.Value)
}

// withoutEnv drops a leading env and its settings. With a flag that it does not know, such as
// -S, it leaves the command as it is.
func withoutEnv(args []*syntax.Word) []*syntax.Word {
	if programOf(args[0]) != "env" {
		return args
	}
	for i := 1; i < len(args); i++ {
		start, _ := args[i].Parts[0].(*syntax.Lit)
		switch text := args[i].Lit(); {
		case text == "-u", text == "--unset":
			i++
		case text == "-", text == "--", text == "-i", text == "--ignore-environment":
		case start != nil && strings.HasPrefix(start.Value, "-"):
			return args
		case start == nil || !strings.Contains(start.Value, "="):
			return withoutEnv(args[i:])
		}
	}
	return args
}

// scriptOf returns the word that a shell is to run, as in sh -c WORD and bash -lc WORD, or nil.
func scriptOf(args []*syntax.Word) (word *syntax.Word, script string) {
	if !slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh"}, programOf(args[0])) {
		return nil, ""
	}
	takesScript := false
	for i, text := range fixedStart(args[1:]) {
		flags, isFlag := strings.CutPrefix(text, "-")
		switch {
		case !isFlag && takesScript:
			return args[1+i], text
		case !isFlag, strings.Trim(flags, "celux") != "":
			return nil, ""
		}
		takesScript = takesScript || strings.Contains(flags, "c")
	}
	return nil, ""
}
