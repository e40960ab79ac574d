package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/service"
	"attest/internal/settings"
)

func examineLedger(
	ctx context.Context, local *service.Service, config *settings.Settings, accountName string,
) (findings []Finding, accounts []ledger.Snapshot) {
	path := local.Home().Ledger()
	findings = []Finding{{"ledger", OK, "none yet; it will be made on first use", ""}}
	_, err := os.Stat(path)
	hasFile := !errors.Is(err, fs.ErrNotExist)
	if hasFile || config.DatabaseURL != "" {
		books, err := writableLedger(ctx, local)
		if err == nil {
			accounts, err = books.Accounts(ctx)
		}
		if err != nil {
			return []Finding{{"ledger", Problem, err.Error(), ""}}, nil // The ledger's errors carry their remedy.
		}
		place := cmp.Or(databaseName(config.DatabaseURL), path)
		findings = examineDates(ctx, books, accounts, accountName)
		findings = append(findings, examineSettling(ctx, local, accounts, accountName)...)
		if config.NotifyURL != "" {
			findings = append(findings, examineAlerts(ctx, books, accountName)...)
		}
		if config.DatabaseURL == "" {
			findings = append(findings, examineRoom(path)...)
		}
		if !hasProblem(findings) {
			sound := Finding{"ledger", OK, fmt.Sprintf("%s is sound (accounts: %d)", place, len(accounts)), ""}
			findings = slices.Insert(findings, 0, sound)
		}
	} else if faults := examineRoom(path); faults != nil {
		findings = faults
	}
	if hasFile && config.DatabaseURL != "" {
		findings = append(findings, Finding{
			"ledger", Warning, path + " is not in use while database_url is set",
			"Move its accounts over with export and import, then move the file away.",
		})
	}
	isChosen := func(a ledger.Snapshot) bool { return a.Name == accountName }
	if accountName != desk.DefaultAccount && !slices.ContainsFunc(accounts, isChosen) {
		findings = append(findings, Finding{
			"account", Problem, fmt.Sprintf("there is no account %.70q", accountName),
			"`attest accounts` lists the ones there are.",
		})
	}
	for _, name := range config.Overridden {
		isNamed := func(a ledger.Snapshot) bool { return strings.EqualFold(a.Name, name) }
		if name != desk.DefaultAccount && !slices.ContainsFunc(accounts, isNamed) {
			findings = append(findings, Finding{
				"settings", Warning, fmt.Sprintf("there are settings for account %q, which does not exist", name),
				"Correct the name, or open it with `attest accounts create`.",
			})
		}
	}
	return findings, accounts
}

// writableLedger opens the ledger, and fails if it takes no write or is damaged.
func writableLedger(ctx context.Context, local *service.Service) (*ledger.Ledger, error) {
	books, err := local.Ledger(ctx)
	if err != nil {
		return nil, err
	}
	// The probe comes first, since Inspect can wait long for a lock.
	if err := books.ProbeWriting(ctx); err != nil {
		return nil, err
	}
	return books, books.Inspect(ctx)
}
