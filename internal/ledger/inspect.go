package ledger

import "context"

// Inspect has the database check its own storage, and checks that each journal
// ends where its account says. It does not audit the entries before that.
func (l *Ledger) Inspect(ctx context.Context) error {
	if err := l.read(ctx, l.engine.inspect); err != nil {
		return err
	}
	accounts, err := l.Accounts(ctx)
	for i := 0; i < len(accounts) && err == nil; i++ {
		err = l.View(ctx, accounts[i].Name, checkHead)
	}
	return err
}

func checkHead(tx *Tx) error {
	last, err := tx.Entry(tx.State.Seq)
	if err == nil && last.Hash != tx.Head {
		return Damaged("the journal of account %s does not end at the hash that its balances have", tx.Name)
	}
	return err
}
