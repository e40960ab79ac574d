package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// writeUsage is cobra's usage text, rearranged to end on the example.
func writeUsage(command *cobra.Command) error {
	var text strings.Builder
	line := command.UseLine()
	if !command.Runnable() {
		line = command.CommandPath() + " COMMAND"
	}
	fmt.Fprintf(&text, "Usage:\n  %s\n", line)
	for _, group := range append(command.Groups(), &cobra.Group{Title: "Commands:"}) {
		var lines strings.Builder
		for _, sub := range command.Commands() {
			if sub.GroupID == group.ID && sub.IsAvailableCommand() {
				fmt.Fprintf(&lines, "  %-11s %s\n", sub.Name(), sub.Short)
			}
		}
		section(&text, group.Title, lines.String())
	}
	section(&text, "Flags:", command.LocalFlags().FlagUsages())
	section(&text, "Global flags:", command.InheritedFlags().FlagUsages())
	section(&text, "Example:", command.Example)
	_, err := io.WriteString(command.OutOrStderr(), text.String())
	return err
}

func section(text *strings.Builder, title, body string) {
	if body != "" {
		fmt.Fprintf(text, "\n%s\n%s\n", title, strings.TrimRight(body, "\n"))
	}
}

// addHelp replaces cobra's help command, which succeeds on an unknown topic.
func addHelp(root *cobra.Command) {
	root.SetHelpCommand(&cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Explain a command",
		Example: "  attest help buy",
		RunE: func(_ *cobra.Command, args []string) error {
			topic, rest, err := root.Find(args)
			if err != nil || len(rest) > 0 {
				return usagef("there is no command %.60q", strings.Join(args, " "))
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	})
}

// refuseEmptyFlags catches an unset shell variable, which would otherwise turn a
// limit order into a market order or choose the default account.
func refuseEmptyFlags(command *cobra.Command) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && flag.Name != "note" && strings.TrimSpace(flag.Value.String()) == "" {
			err = usagef("--%s is empty; give it a value or leave it out", flag.Name)
		}
	})
	return err
}

// addCompletion adds cobra's completion commands, with the examples they lack.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short = "Print a completion script for your shell"
	completion.Example = "  source <(attest completion bash)"
	completion.RunE = func(*cobra.Command, []string) error {
		return usagef("name a shell: bash, zsh, fish or powershell")
	}
	for _, shell := range completion.Commands() {
		shell.Example = "  attest completion " + shell.Name()
	}
}

// arguments accepts between least and most arguments, and otherwise shows the form.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("the form is: %s", strings.TrimSuffix(command.UseLine(), " [flags]"))
		}
		return nil
	}
}
