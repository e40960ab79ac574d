package cli

import "github.com/spf13/cobra"

func (a *app) verifyCommand() *cobra.Command { return &cobra.Command{Use: "verify", Hidden: true} }

func (a *app) exportCommand() *cobra.Command { return &cobra.Command{Use: "export", Hidden: true} }

func (a *app) importCommand() *cobra.Command { return &cobra.Command{Use: "import", Hidden: true} }
