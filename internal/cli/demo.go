package cli

import (
	"github.com/spf13/cobra"

	"attest/internal/demo"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "See attest at work, with no network or set-up", Example: "  attest demo", Args: arguments(0, 0),
		RunE: func(c *cobra.Command, _ []string) error { return demo.Tour(c.Context(), a.stdout, style(a.stdout)) },
	}
}
