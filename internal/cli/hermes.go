package cli

import "github.com/spf13/cobra"

func (a *app) hermesCommand() *cobra.Command { return &cobra.Command{Use: "hermes", Hidden: true} }

func (a *app) setupHermesCommand() *cobra.Command { return &cobra.Command{Use: "hermes"} }
