package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"attest/internal/api"
	"attest/internal/door/dashboard"
	"attest/internal/door/view"
	"attest/internal/home"
)

func (a *app) saveReportPage(ctx context.Context, file string, period *period, all bool) error {
	switch {
	case strings.HasPrefix(file, "-"):
		return usagef("--html takes the name of a file, such as report.html, not %.40q", file)
	case all:
		return usagef("--html shows one account, so it does not go with --all; choose one with --account")
	case a.jsonFlag:
		return usagef("--html writes a page, so it does not go with --json")
	}
	folder, err := home.Find(a.homeFlag)
	if err != nil {
		return err
	}
	path, err := pagePath(file, folder)
	if err != nil {
		return err
	}
	snapshot, err := a.takeSnapshot(ctx, *period)
	if err != nil {
		return err
	}
	page, err := snapshot.HTML()
	if err != nil {
		return err
	}
	if err := atomic.WriteFile(path, strings.NewReader(page)); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	saved := api.Common{
		Summary: fmt.Sprintf("Saved %s. It shows the latest trades with their notes, so read it before you send it.",
			file),
		Warnings: snapshot.Overview.Warnings,
	}
	if !snapshot.Verified.OK {
		saved.Warnings = append(saved.Warnings, snapshot.Verified.Summary)
	}
	return a.print(saved, func(s view.Style) string { return s.Done(&api.Done{Common: saved}) })
}

// takeSnapshot asks what the dashboard's page would.
func (a *app) takeSnapshot(ctx context.Context, period period) (*dashboard.Snapshot, error) {
	_, overview, err := ask[api.Overview](ctx, a, "overview", nil)
	if err != nil {
		return nil, err
	}
	args := api.Args{}
	period.addTo(args)
	report, err := askWithProgress[api.Report](ctx, a, "Reading the journal and candles", "report", args)
	if err != nil {
		return nil, err
	}
	verified, err := askWithProgress[api.Verified](ctx, a, "Verifying", "verify", nil)
	if err != nil {
		return nil, err
	}
	return &dashboard.Snapshot{
		Made: time.Now(), WholeRun: period.from.IsZero() && period.to.IsZero(),
		Overview: *overview, Report: *report, Verified: *verified,
	}, nil
}

// pagePath returns where to write a page, following links, unless that would destroy something of attest's.
func pagePath(name string, folder home.Folder) (string, error) {
	path, err := home.ExpandTilde(name)
	if err != nil {
		return "", err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	existing, err := os.Stat(path)
	_, parentErr := os.Stat(filepath.Dir(path))
	switch {
	case err == nil && existing.IsDir():
		return "", usagef("%q is a folder; name a file, such as %q", name, filepath.Join(name, "report.html"))
	case err == nil && !existing.Mode().IsRegular():
		return "", usagef("%q is not an ordinary file; name one, such as report.html", name)
	case errors.Is(parentErr, fs.ErrNotExist):
		return "", usagef("there is no folder %q to write the page in", filepath.Dir(path))
	case belongsToAttest(path, folder):
		return "", usagef("%q could overwrite a ledger or its settings; name another file, such as report.html", name)
	}
	return path, nil
}

// belongsToAttest reports whether a path is that of any home's ledger or of the files that
// SQLite keeps beside it, or is in this home and not named as a page.
func belongsToAttest(path string, folder home.Folder) bool {
	name := strings.ToLower(filepath.Base(path))
	isPage := slices.Contains([]string{".html", ".htm"}, filepath.Ext(name))
	besideALedger := strings.HasPrefix(name, filepath.Base(folder.Ledger()))
	return isSameFile(path, folder.Ledger()) || isSameFile(path, folder.Config()) ||
		!isPage && (besideALedger || isSameFile(filepath.Dir(path), string(folder)))
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
