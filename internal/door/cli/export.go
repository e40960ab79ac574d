package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/audit"
	"attest/internal/door/export"
	"attest/internal/door/view"
	"attest/internal/ledger"
)

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export",
		Short: "Write the fills as CSV, or the whole journal",
		Args:  arguments(0, 0),
		Long: "Verify the account, then write its fills or its journal to standard output, for every run.\n" +
			"A perps account's CSV also has its funding and write-offs,\n" +
			"and a stocks account's its splits, dividends and write-offs.\n" +
			"If verification fails, only the entries before the first bad one are written, and the exit code is 1.",
		Example: "  attest export --format csv > fills.csv\n  attest export --format journal > journal.jsonl",
	}
	format := command.Flags().String("format", "csv",
		"`csv` for a spreadsheet, or journal for a verifier and for import")
	command.RunE = func(c *cobra.Command, _ []string) error {
		if a.jsonFlag {
			return usagef("export has no --json; --format journal writes JSON lines")
		}
		switch strings.ToLower(*format) {
		case "csv":
			return a.export(c.Context(), &fillsExport{out: csv.NewWriter(a.stdout)})
		case "journal":
			out := bufio.NewWriterSize(a.stdout, 64<<10)
			return a.export(c.Context(), &journalExport{out: out, toTerminal: isTerminal(a.stdout)})
		}
		return usagef("--format must be csv or journal, not %.40q", *format)
	}
	return command
}

// An exporter writes one format.
type exporter interface {
	write(context.Context, api.Caller, api.Request) (*api.Verified, *api.Rejection, error)
	finish(*api.Verified) error
}

func (a *app) export(ctx context.Context, to exporter) error {
	caller, err := a.caller()
	if err != nil {
		return err
	}
	bar, who := a.progress("Exporting"), a.who()
	if !isTerminal(a.stdout) {
		who.Progress = bar.update
	}
	defer collectLessOften()()
	verified, rejection, err := to.write(ctx, caller, who)
	bar.finish()
	if err != nil {
		return err
	} else if rejection != nil {
		return a.refuse(rejection)
	}
	if err := to.finish(verified); err != nil || verified.OK {
		return err
	}
	extent := "The journal itself is sound, and was exported whole."
	if verified.Problem.Part == audit.Journal {
		extent = "The export is incomplete: it stops where the journal fails."
	}
	fmt.Fprintln(a.stderr, style(a.stderr).Verified(verified)+extent)
	return errRefused
}

type fillsExport struct {
	out  *csv.Writer
	rows view.FillRows
}

func (e *fillsExport) write(
	ctx context.Context, caller api.Caller, who api.Request,
) (*api.Verified, *api.Rejection, error) {
	return export.Entries(ctx, caller, who, e.add)
}

func (e *fillsExport) add(entry ledger.Entry) error {
	row, err := e.rows.Next(entry)
	if err == nil && entry.Seq == 1 {
		err = e.out.Write(e.rows.Columns())
	}
	if row != nil {
		err = cmp.Or(err, e.out.Write(row))
	}
	return err
}

func (e *fillsExport) finish(verified *api.Verified) error {
	if verified.Entries == 0 {
		return e.out.WriteAll([][]string{e.rows.Columns()})
	}
	e.out.Flush()
	return e.out.Error()
}

type journalExport struct {
	out *bufio.Writer
	// toTerminal is set when the output is a terminal, which would obey control characters in a note.
	toTerminal bool
}

func (e *journalExport) write(
	ctx context.Context, caller api.Caller, who api.Request,
) (*api.Verified, *api.Rejection, error) {
	return export.Journal(ctx, caller, who, e.add)
}

func (e *journalExport) add(entry api.JournalEntry) error {
	line := audit.EntryLine(entry.Hash, entry.Text)
	if e.toTerminal {
		line = view.Printable(line)
	}
	if entry.Seq == 1 {
		line = audit.OpeningLine + "\n" + line
	}
	_, err := fmt.Fprintln(e.out, line)
	return err
}

// finish leaves the closing line off a journal that failed, so that no reader
// takes its sound part for the whole.
func (e *journalExport) finish(verified *api.Verified) error {
	switch {
	case verified.OK && verified.Entries == 0:
		return usagef("there is no journal to export: the account has not been used yet. Check --home and --account")
	case verified.OK || verified.Problem.Part != audit.Journal:
		fmt.Fprintln(e.out, audit.ClosingLine(verified.Entries, *verified.Head))
	}
	return e.out.Flush()
}
