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

// migrate brings the tables up to date in one transaction. A ledger that is up
// to date is only read.
func (l *Ledger) migrate(ctx context.Context) error {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	var version int
	readFormat := func(c conn) (err error) {
		version, err = l.engine.format(c)
		switch {
		case err != nil:
			return err
		case version > len(files):
			return fmt.Errorf("%w (format %d; this one reads up to %d)", errNewer, version, len(files))
		case version < 0:
			return Damaged("its format is %d", version)
		}
		return nil
	}
	if err := l.read(ctx, readFormat); err != nil || version == len(files) {
		return err
	}
	if err := l.read(ctx, l.engine.prepare); err != nil {
		return err
	}
	return l.write(ctx, synced, func(c conn) error {
		if err := l.engine.lockSchema(c); err != nil {
			return err
		}
		// Another process may have got here first.
		if err := readFormat(c); err != nil {
			return err
		}
		for ; version < len(files); version++ {
			script, err := migrations.ReadFile("migrations/" + files[version].Name())
			if err != nil {
				return err
			}
			if err := l.engine.upgrade(c, version+1, string(script)); err != nil {
				return err
			}
		}
		return nil
	})
}
