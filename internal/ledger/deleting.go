package ledger

import (
	"context"
	"errors"
)

// ErrNotReplay keeps an account on live prices from being deleted: its journal could never be made again.
var ErrNotReplay = errors.New("only a replay account can be deleted")

// DeleteReplay removes a replay account, and its candles unless others use them. The account goes in one
// transaction. Its journal then looks like a discarded import, which the next sweep finishes if this call dies.
func (l *Ledger) DeleteReplay(ctx context.Context, name string) error {
	var recording string
	err := l.write(ctx, synced, func(c conn) error {
		row, now, err := l.engine.lockAccount(c, name)
		if err != nil {
			return err
		}
		tx := l.newTx(c, name, now)
		if err := tx.load(row); err != nil && !errors.Is(err, errOutdated) {
			return err
		}
		if tx.State.Replay == nil {
			return ErrNotReplay
		}
		recording = tx.State.Replay.Recording
		errs := []error{
			c.exec(`DELETE FROM accounts WHERE name = $1`, name),
			c.exec(`UPDATE journal SET hash = $2, entry = '0' WHERE account = $1 AND seq = 1`, name, markOfDiscarded),
			// They must not open a later account of the same name. An owner's token is for every account.
			c.exec(`UPDATE tokens SET revoked = $2 WHERE account = $1 AND revoked = 0 AND role <> 'owner'`,
				name, now.UnixMilli()),
			l.forgetAlerts(c, name),
		}
		for _, table := range sessionTables {
			errs = append(errs, c.exec(`DELETE FROM `+table+` WHERE account = $1`, name))
		}
		return errors.Join(errs...)
	})
	if err != nil {
		return err
	}
	if err := l.discard(ctx, unfinishedImport{name, markOfDiscarded}); err != nil {
		return err
	}
	return l.DropUnclaimed(ctx, recording)
}
