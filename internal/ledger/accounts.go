package ledger

import (
	"cmp"
	"context"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// Create opens a new account on a market, with a starting balance.
func (l *Ledger) Create(ctx context.Context, name string, market account.Market, balance money.Amount) error {
	return l.create(ctx, name, "", func(tx *Tx) error {
		_, err := tx.Append(account.Open(market, balance, nil, tx.Now))
		return err
	})
}

// CreateReplay opens an account on recorded candles, with its clock at start.
func (l *Ledger) CreateReplay(
	ctx context.Context, name string, balance money.Amount, replay account.Replay, start time.Time,
) error {
	return l.create(ctx, name, replay.Recording, func(tx *Tx) error {
		if err := holdRecording(tx.conn, replay.Recording); err != nil {
			return err
		}
		tx.SetClock(start)
		_, err := tx.Append(account.Open(replay.Market(), balance, &replay, tx.Now))
		return err
	})
}

// create claims a name, and has fill write the account's first entries. An unfinished
// import of that name gives way, since nothing tells a killed one from a slow one.
func (l *Ledger) create(ctx context.Context, name, recording string, fill func(*Tx) error) error {
	errInTheWay := errors.New("an unfinished import has the name")
	for {
		inTheWay := unfinishedImport{name: name}
		err := l.writeAccount(ctx, synced, func(c conn) (*Tx, error) {
			tx, err := l.claimName(c, name, recording)
			if err != nil {
				return nil, err
			}
			if found, err := tx.Row(selectMark, name).Scan(&inTheWay.mark); err != nil || found {
				return nil, cmp.Or(err, errInTheWay)
			}
			return tx, fill(tx)
		})
		if !errors.Is(err, errInTheWay) {
			return err
		}
		if err := l.discard(ctx, inTheWay); err != nil {
			return err
		}
	}
}

// claimName adds an empty row for an account. Whoever else wants the name waits for the transaction's end.
// The recording is that of a replay.
func (l *Ledger) claimName(c conn, name, recording string) (*Tx, error) {
	const claim = `INSERT INTO accounts (` + accountColumns + `) VALUES ($1, '', 0, '', '')
		ON CONFLICT DO NOTHING RETURNING name`
	now, err := l.engine.now(c)
	if err != nil {
		return nil, err
	}
	if err := l.checkNotReserved(c, name, recording); err != nil {
		return nil, err
	}
	if claimed, err := queryRow(c, claim, name).Scan(new(string)); !claimed {
		return nil, cmp.Or(err, ErrAccountExists)
	}
	tx := l.newTx(c, name, now)
	tx.durable = true
	return tx, nil
}

// Snapshot returns an account as it stands.
func (l *Ledger) Snapshot(ctx context.Context, name string) (snapshot Snapshot, err error) {
	err = l.View(ctx, name, func(tx *Tx) error {
		snapshot = tx.Snapshot
		return nil
	})
	return snapshot, err
}

// AsStored returns an account and its clock without bringing an outdated cache up to date, so it
// never takes a lock. The state may lack what later versions added: it is for labels and lists.
func (l *Ledger) AsStored(ctx context.Context, name string) (snapshot Snapshot, now time.Time, err error) {
	err = l.read(ctx, func(c conn) error {
		row, wall, err := l.engine.readAccount(c, name)
		if err != nil {
			return err
		}
		tx := l.newTx(c, name, wall)
		if err := tx.load(row); err != nil && !errors.Is(err, errOutdated) {
			return err
		}
		snapshot, now = tx.Snapshot, tx.Now
		return nil
	})
	return snapshot, now, err
}

// MarketOf returns an account's market, from memory if the account has been read before. That
// is wrong only if it has been deleted and opened anew since, and only until it is read again.
func (l *Ledger) MarketOf(ctx context.Context, name string) (market account.Market, isOpen bool) {
	snapshot, known := l.memos.last(name)
	if !known {
		snapshot, _, _ = l.AsStored(ctx, name) // Whoever goes on to use the account meets the error.
	}
	return cmp.Or(snapshot.State.Market, account.Spot), snapshot.State.Seq > 0
}

// Accounts lists every account by name, each AsStored. It fails if any of them cannot be read.
func (l *Ledger) Accounts(ctx context.Context) ([]Snapshot, error) {
	accounts, unreadable, err := l.ReadableAccounts(ctx)
	if len(unreadable) > 0 {
		return nil, unreadable[0].Cause
	}
	return accounts, err
}

// An Unreadable account has balances that are damaged, or come from a newer version.
type Unreadable struct {
	Name  string
	Cause error
}

// ReadableAccounts is Accounts for a caller that can go on without those that cannot be read.
func (l *Ledger) ReadableAccounts(ctx context.Context) (accounts []Snapshot, unreadable []Unreadable, err error) {
	var stored []accountRow
	err = l.read(ctx, func(c conn) error {
		return c.each(`SELECT `+accountColumns+` FROM accounts ORDER BY lower(name)`, nil, func(scan Scan) error {
			var row accountRow
			err := scan(row.fields()...)
			stored = append(stored, row)
			return err
		})
	})
	if err != nil {
		return nil, nil, err
	}
	for _, row := range stored {
		if snapshot, err := l.memos.parse(row); err == nil || errors.Is(err, errOutdated) {
			accounts = append(accounts, snapshot)
		} else {
			unreadable = append(unreadable, Unreadable{row.name, l.explain(err)})
		}
	}
	return accounts, unreadable, nil
}
