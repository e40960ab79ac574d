package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/audit"
	"attest/internal/ledger"
	"attest/internal/scratch"
)

// progressEvery is how many entries an import reads between two reports.
const progressEvery = 500

// An ImportFile is a journal export to restore.
type ImportFile struct {
	io.Reader
	// Size is 0 if it is not known.
	Size int64
	// Account, if set, must be the one that the export holds.
	Account string
	// Progress, if set, is told how far the import has come.
	Progress func(done, total int64)
}

// Import verifies a journal export and restores its account. Like CreateReplay
// it is for this machine's owner, and no operation.
func (s *Service) Import(ctx context.Context, file ImportFile) (*api.Restored, *api.Rejection, error) {
	if file.Size > audit.MaxExportBytes {
		return nil, api.Reject(account.Refuse(account.BadFile,
			"The file is larger than the limit of %d GiB. Nothing was imported.", audit.MaxExportBytes>>30)), nil
	}
	store, err := s.Ledger(ctx)
	if err != nil {
		return nil, nil, err
	}
	scratch.Sweep(string(s.folder))
	_ = store.ClearAbandoned(ctx) // A fault that matters to this import will stop it too.
	spool, err := scratch.Create(string(s.folder))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot keep a copy of the export while it is checked: %w. "+
			"Nothing was imported. Make the home folder writable, or choose another with --home", err)
	}
	defer spool.Close()

	im := importer{store: store, file: file, spool: spool}
	fold, err := im.restore(ctx)
	if refusal := im.explain(err); refusal != nil {
		return nil, api.Reject(refusal), nil
	} else if err != nil {
		return nil, nil, err
	}
	result := &api.Restored{
		Status: "done", Entries: fold.Entries, Fills: fold.Fills, Head: fold.Head,
		Common: summarize("Imported account %s: %s, all verified.", fold.Account, extent(fold)),
	}
	c := s.newCall(store, s.Settings(fold.Account), api.Request{Account: fold.Account})
	c.annotate(ctx, reply{result: result, warnings: warnImported(fold.State)})
	return result, nil, nil
}

func warnImported(s account.State) []string {
	switch {
	case s.Replay != nil:
		return []string{"This is a replay account, and an export does not hold its candles. " +
			"It can be verified and exported, but it has no prices."}
	case len(s.Open) > 0:
		return []string{"The account has open orders. " +
			"They go on settling here, apart from the ledger that they came from."}
	}
	return nil
}

// An importer reads an export twice: to audit it, keeping a copy, and then from
// the copy into the ledger. So a damaged file never touches the ledger.
type importer struct {
	store *ledger.Ledger
	file  ImportFile
	spool *os.File
	// name is the export's account.
	name string
}

var errUnfitName = errors.New("the export's account cannot have that name")

func (im *importer) restore(ctx context.Context) (audit.Fold, error) {
	fold, err := audit.ReadExport(io.TeeReader(im.file, im.spool), func(entry ledger.Entry) error {
		im.report(entry, 0)
		if entry.Seq == 1 {
			return im.admit(ctx, entry.Account)
		}
		return ctx.Err()
	})
	if err != nil {
		return fold, err
	}
	if _, err := im.spool.Seek(0, io.SeekStart); err != nil {
		return fold, err
	}
	return fold, im.store.Restore(ctx, im.name, func(write func(ledger.Entry) error) error {
		_, err := audit.ReadExport(im.spool, func(entry ledger.Entry) error {
			im.report(entry, im.file.Size)
			return cmp.Or(ctx.Err(), write(entry))
		})
		return err
	})
}

// admit looks at the account's name early, so that a taken one costs no wait.
func (im *importer) admit(ctx context.Context, name string) error {
	im.name = name
	if checkAccountName(name, account.BadFile) != nil || cmp.Or(im.file.Account, name) != name {
		return errUnfitName
	}
	_, err := im.store.Cached(ctx, name)
	if errors.Is(err, ledger.ErrNoAccount) {
		return nil
	}
	return cmp.Or(err, ledger.ErrAccountExists)
}

func (im *importer) report(entry ledger.Entry, before int64) {
	if im.file.Progress != nil && entry.Seq%progressEvery == 0 {
		offset, _ := im.spool.Seek(0, io.SeekCurrent) // The work goes on without its progress.
		im.file.Progress(before+offset, 2*im.file.Size)
	}
}

// explain returns nil unless the error is the export's or its name's.
func (im *importer) explain(err error) *account.Refusal {
	switch bad, isBad := errors.AsType[*audit.BadLine](err); {
	case isBad && bad.Newer:
		return account.Refuse(account.BadFile, "The file cannot be read past %v. Nothing was imported. "+
			"Upgrade attest, and import it again.", bad)
	case isBad:
		return account.Refuse(account.BadFile, "The file fails at %v. Nothing was imported. "+
			"Use the unchanged output of `attest export --format journal`.", bad)
	case errors.Is(err, ledger.ErrAccountExists):
		return account.Refuse(account.AccountExists, "This ledger already has an account named %s, "+
			"in upper or lower case, so nothing was imported. The name is part of every hash and cannot change: "+
			"import into another ledger, with --home and a new folder.", im.name)
	case errors.Is(err, ledger.ErrOvertaken):
		return account.Refuse(account.AccountExists, "Another command began to import or open account %s "+
			"meanwhile, so this one imported nothing. If `attest accounts` does not come to list it, "+
			"import it again.", im.name)
	case errors.Is(err, errUnfitName):
		return cmp.Or(checkAccountName(im.name, account.BadFile), account.Refuse(account.InvalidArgument,
			"The export holds account %s, not %.70q. The name is part of every hash and cannot change, "+
				"so leave --account out. Nothing was imported.", im.name, im.file.Account))
	}
	return nil
}
