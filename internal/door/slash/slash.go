// Package slash is the chat command /attest, which the plugins for Hermes and OpenClaw offer to the owner.
package slash

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"attest/internal/api"
	"attest/internal/diagnose/selfcheck"
	"attest/internal/door/view"
)

// A Command is a subcommand of /attest.
type Command struct {
	Name string
	// Argument is how the help shows what follows the name: in brackets if it is
	// optional, and empty if nothing may follow.
	Argument string
	Summary  string

	run runFunc
}

// A runFunc carries out a Command and returns the text to show.
type runFunc func(context.Context, invocation) (string, error)

// An invocation is one use of a Command.
type invocation struct {
	caller   api.Caller
	who      api.Request
	argument string
}

// Commands lists the subcommands of /attest. The first is the default.
func Commands() []Command {
	return []Command{
		{"status", "", "cash, positions, P&L and limits", showing("get_portfolio", "", view.Style.Status)},
		{"orders", "", "the latest orders", showing("get_orders", "", view.Style.Orders)},
		{"report", "", "the result against simply holding", showing("report", "", view.Style.ShortReport)},
		{"verify", "[receipt]", "prove the balances from the journal",
			showing("verify", "receipt", view.Style.Verified)},
		{"check", "", "test attest's promises on a temporary ledger", check},
		{"resume", "", "lift the kill switch", showing("resume", "", view.Style.Done)},
		{"reset", "[amount]", "start the account afresh", showing("reset", "amount", view.Style.Done)},
		{"write-off", "SYMBOL", "close a delisted position at zero", showing("write_off", "symbol", view.Style.Done)},
	}
}

// Form is the command as it is typed after /attest.
func (c Command) Form() string { return strings.TrimSpace(c.Name + " " + c.Argument) }

func (c Command) accepts(argument string) bool {
	return strings.HasPrefix(c.Argument, "[") || (argument == "") == (c.Argument == "")
}

// showing returns a command that calls an operation and shows its result. What
// follows the command's name becomes the named parameter, if there is one.
func showing[R any](operation, parameter string, text func(view.Style, *R) string) runFunc {
	return func(ctx context.Context, in invocation) (string, error) {
		args := api.Args{}
		if parameter != "" {
			args[parameter] = in.argument
		}
		result, rejection, err := api.Ask[R](ctx, in.caller, in.who.With(operation, args))
		switch {
		case err != nil:
			return "", err
		case rejection != nil:
			return view.Style{}.Rejection(rejection), nil
		}
		return text(view.Style{}, result), nil
	}
}

func check(ctx context.Context, _ invocation) (string, error) {
	return selfcheck.Run(ctx).Text(view.Style{}), nil
}

// Run carries out what the owner typed after /attest. The warnings go above a command's result.
func Run(ctx context.Context, caller api.Caller, who api.Request, typed string, warnings []string) string {
	commands := Commands()
	name, argument, _ := strings.Cut(strings.Join(strings.Fields(typed), " "), " ")
	name = cmp.Or(strings.ReplaceAll(strings.ToLower(name), "_", "-"), commands[0].Name)
	i := slices.IndexFunc(commands, func(c Command) bool { return c.Name == name })
	if i < 0 || !commands[i].accepts(argument) {
		return usage(commands)
	}
	text, err := commands[i].run(ctx, invocation{caller, who, argument})
	if err != nil {
		return "attest: " + view.Printable(err.Error())
	}
	var lines strings.Builder
	for _, warning := range warnings {
		fmt.Fprintf(&lines, "warning: %s\n", view.Printable(warning))
	}
	return lines.String() + strings.TrimSuffix(text, "\n")
}

// Hint lists the subcommands for a host's help.
func Hint() string {
	var forms []string
	for _, command := range Commands() {
		forms = append(forms, command.Form())
	}
	return "[" + strings.Join(forms, " | ") + "]"
}

func usage(commands []Command) string {
	lines := []string{"Usage:"}
	for _, c := range commands {
		lines = append(lines, fmt.Sprintf("/attest %s: %s", c.Form(), c.Summary))
	}
	return strings.Join(lines, "\n")
}
