package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
)

func (a *app) tokensCommand() *cobra.Command {
	list := func(c *cobra.Command, _ []string) error {
		return show(c.Context(), a, "list_tokens", nil, view.Style.Tokens)
	}
	command := &cobra.Command{
		Use:     "tokens",
		Short:   "Create, list and revoke a server's tokens",
		Example: "  attest tokens create --role agent",
		Args:    arguments(0, 0),
		RunE:    list,
	}
	command.AddCommand(
		a.createTokenCommand(),
		&cobra.Command{
			Use:     "list",
			Short:   "List the tokens, without their secrets",
			Example: "  attest tokens list",
			Args:    arguments(0, 0),
			RunE:    list,
		},
		&cobra.Command{
			Use:     "revoke ID",
			Short:   "End a token at once",
			Example: "  attest tokens revoke k3j5m2x7qa",
			Args:    arguments(1, 1),
			RunE: func(c *cobra.Command, args []string) error {
				return show(c.Context(), a, "revoke_token", api.Args{"id": args[0]}, view.Style.Done)
			},
		},
	)
	return command
}

func (a *app) createTokenCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "create --role ROLE",
		Short: "Make a bearer token and print it, once",
		Args:  arguments(0, 0),
		Long: "Make a bearer token. " +
			"A viewer reads one account, an agent also trades it, and an owner does anything on any account.",
		Example: "  attest tokens create --role agent --account momentum --label laptop",
	}
	role := command.Flags().String("role", "", "agent, viewer or owner")
	label := command.Flags().String("label", "", "`text` to remind you who has it")
	command.RunE = func(c *cobra.Command, _ []string) error {
		if api.ParseRole(*role).String() != *role {
			return usagef("--role must be agent, viewer or owner")
		}
		answer, token, err := ask[api.NewToken](c.Context(), a, "create_token", api.Args{"role": role, "label": label})
		if err != nil {
			return err
		}
		fmt.Fprintln(a.stderr, token.Summary)
		return a.print(answer, func(view.Style) string { return token.Secret + "\n" })
	}
	return command
}
