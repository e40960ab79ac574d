package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"attest/internal/api"
	"attest/internal/door/view"
)

// notice tells the owner how work is going, on standard error.
func (a *app) notice(format string, args ...any) {
	fmt.Fprintln(a.stderr, view.Printable(fmt.Sprintf(format, args...)))
}

func (a *app) refuse(rejection *api.Rejection) error {
	if a.jsonFlag {
		return cmp.Or(a.printJSON(rejection), errRefused)
	}
	fmt.Fprint(a.stderr, style(a.stderr).Rejection(rejection))
	return errRefused
}

// print writes a result as JSON under --json, and otherwise as its text.
func (a *app) print(result any, text func(view.Style) string) error {
	if a.jsonFlag {
		return a.printJSON(result)
	}
	_, err := io.WriteString(a.stdout, text(style(a.stdout)))
	return err
}

func (a *app) printJSON(result any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// style colours text only for a terminal, and never under NO_COLOR.
func style(out io.Writer) view.Style {
	return view.Style{Colour: isTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
