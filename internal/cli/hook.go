package cli

import "github.com/spf13/cobra"

func (a *app) hookCommand() *cobra.Command { return &cobra.Command{Use: "hook", Hidden: true} }

func (a *app) setupHostCommands() []*cobra.Command { return nil }
