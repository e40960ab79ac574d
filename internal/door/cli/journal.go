package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
	"attest/internal/service"
)

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify",
		Short: "Prove that the balances follow from an unbroken journal",
		Args:  arguments(0, 0),
		Long: "Check the journal's chain of hashes, work every fill out again from its stored inputs, " +
			"and compare the result with the balances.\n" +
			"It prints the head hash, or the first bad entry, and the exit code is then 1. " +
			"It proves the books, not that a price was true.",
		Example: "  attest verify\n  attest verify --receipt cf4ddc3089845096",
	}
	receipt := command.Flags().String("receipt", "",
		"a fill's `receipt`, or an earlier head hash: the journal up to it must be unchanged")
	command.RunE = func(c *cobra.Command, _ []string) error {
		args := api.Args{"receipt": receipt}
		verified, err := askWithProgress[api.Verified](c.Context(), a, "Verifying", "verify", args)
		if err != nil {
			return err
		}
		return failUnless(verified.OK, a.print(verified, func(s view.Style) string { return s.Verified(verified) }))
	}
	return command
}

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Verify a journal export and restore its account",
		Args:  arguments(1, 1),
		Long: "Verify the output of `attest export --format journal` " +
			"and restore it into a ledger that lacks that account.\n" +
			"A damaged export imports nothing. FILE may be - for standard input.",
		Example: "  attest import journal.jsonl --home ./audit",
		RunE:    func(c *cobra.Command, args []string) error { return a.importJournal(c.Context(), args[0]) },
	}
}

func (a *app) importJournal(ctx context.Context, path string) error {
	input, err := a.open(path)
	if err != nil {
		return err
	}
	defer input.Close()
	bar := a.progress("Importing")
	file := service.ImportFile{Reader: input, Account: a.accountFlag, Progress: bar.update}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return usagef("%.200q is a folder; name the exported file", path)
	} else if err == nil && info.Mode().IsRegular() {
		// Catch a stop so that the import can delete what it has written. Not for a pipe,
		// whose read would block and ignore it.
		var stop context.CancelFunc
		ctx, stop = untilStopped(ctx)
		defer stop()
		file.Size = info.Size()
	}
	local, err := a.ownLedger()
	if err != nil {
		return err
	}
	restored, rejection, err := local.Import(ctx, file)
	bar.finish()
	if err != nil {
		return err
	} else if rejection != nil {
		return a.refuse(rejection)
	}
	return a.print(restored, func(s view.Style) string { return s.Restored(restored) })
}
