package ledger

import (
	"context"
	"embed"
	"fmt"
)

// The nth file of migrations, in order of name, leads to format n.
//
//go:embed migrations/*.sql
var migrations embed.FS

const (
	// oldestUsableFormat has all the tables that this attest needs. Opening a ledger brings it
	// no further, so an older attest can go on reading one that uses nothing new.
	oldestUsableFormat = 1
	// formatOfNewEntries is the one that a ledger must have to hold entries past format 1.
	formatOfNewEntries = 2
	// formatOfTrials has the tables for trials and blind accounts.
	formatOfTrials = 3
	// formatOfAlerts has the tables for alerts.
	formatOfAlerts = 4
	// formatOfFleets has the table of servers.
	formatOfFleets = 5
)

// migrate brings the tables up to date in one transaction. A ledger that is up
// to date is only read.
func (l *Ledger) migrate(ctx context.Context) error {
	var version int
	err := l.read(ctx, func(c conn) (err error) {
		version, err = knownFormat(l.engine, c)
		return err
	})
	l.format.Store(int64(version))
	if err != nil || version >= oldestUsableFormat {
		return err
	}
	if err := l.read(ctx, l.engine.prepare); err != nil {
		return err
	}
	return l.require(ctx, oldestUsableFormat)
}

// require brings the ledger to a format, in a transaction of its own.
func (l *Ledger) require(ctx context.Context, format int) error {
	if l.format.Load() >= int64(format) {
		return nil
	}
	err := l.write(ctx, synced, func(c conn) error { return l.upgrade(c, format) })
	if err == nil {
		l.format.Store(int64(format))
	}
	return err
}

// knownFormat reads the ledger's format, and refuses one that this attest does not know.
func knownFormat(s schema, c conn) (int, error) {
	version, err := s.format(c)
	if err != nil {
		return 0, err
	}
	return version, checkFormat(version)
}

func checkFormat(version int) error {
	switch files, err := migrations.ReadDir("migrations"); {
	case err != nil:
		return err
	case version > len(files):
		return fmt.Errorf("%w (format %d; this one reads up to %d)", errNewer, version, len(files))
	case version < 0:
		return Damaged("its format is %d", version)
	}
	return nil
}

// upgrade brings the ledger to a format, unless another process has got there first.
func (l *Ledger) upgrade(c conn, target int) error {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	if err := l.engine.lockSchema(c); err != nil {
		return err
	}
	version, err := knownFormat(l.engine, c)
	for ; err == nil && version < target; version++ {
		var script []byte
		if script, err = migrations.ReadFile("migrations/" + files[version].Name()); err == nil {
			err = l.engine.upgrade(c, version+1, string(script))
		}
	}
	return err
}

// writeAccount is write for the work of a Tx. Its first entry of a new format takes the
// ledger along in the same transaction.
func (l *Ledger) writeAccount(ctx context.Context, d durability, work func(conn) (*Tx, error)) error {
	upgraded := false
	err := l.write(ctx, d, func(c conn) error {
		tx, err := work(c)
		if err == nil && tx.State.HasNewEntries && l.format.Load() < formatOfNewEntries {
			upgraded, err = true, l.upgrade(c, formatOfNewEntries)
		}
		if err != nil {
			return err
		}
		return tx.save()
	})
	if err == nil && upgraded {
		l.format.Store(formatOfNewEntries)
	}
	return err
}
