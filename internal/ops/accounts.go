package ops

import (
	"context"
	"errors"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/money"
)

const maxAccountNameLength = 64

// Accounts is the answer of list_accounts.
type Accounts struct {
	Accounts []AccountLine `json:"accounts"`
	Common
}

// An AccountLine is what can be said of an account without prices.
type AccountLine struct {
	Name            string       `json:"name"`
	Run             int          `json:"run"`
	Started         time.Time    `json:"started"`
	StartingBalance money.Amount `json:"starting_balance"`
	Cash            money.Amount `json:"cash"`
	Positions       int          `json:"positions"`
	Trades          int64        `json:"trades"`
	Replay          bool         `json:"replay"`
	Imported        bool         `json:"imported"`
}

func listAccounts() Operation {
	return Operation{
		Name: "list_accounts", Role: Owner, Description: "List the ledger's accounts.",
		run: func(ctx context.Context, c *call) (Result, error) {
			snapshots, err := c.broker.Ledger.Accounts(ctx)
			result := &Accounts{Accounts: []AccountLine{}, Common: summarize("Accounts in the ledger: %d.", len(snapshots))}
			for _, snapshot := range snapshots {
				s := snapshot.State
				result.Accounts = append(result.Accounts, AccountLine{
					Name: snapshot.Name, Run: s.Number, Started: s.Started, StartingBalance: s.StartingBalance, Cash: s.Cash,
					Positions: len(s.Positions), Trades: s.Buys + s.Sells, Replay: s.Replay != nil, Imported: !snapshot.Notes.Imported.IsZero(),
				})
			}
			return result, err
		},
	}
}

func createAccount() Operation {
	return Operation{
		Name: "create_account", Role: Owner, Writes: true, Description: "Open a new account.",
		Params: []Param{{Name: "name", Type: Text, Required: true, Description: "The new account's name."}, balanceParam("balance")},
		run: func(ctx context.Context, c *call) (Result, error) {
			name := c.args.text("name")
			c.args.refuse(checkAccountName(name, account.InvalidArgument))
			balance, refusal := c.startingBalance("balance", c.service.Settings(name))
			if refusal != nil {
				return Reject(refusal), nil
			}
			err := c.broker.Ledger.Create(ctx, name, balance)
			if errors.Is(err, ledger.ErrAccountExists) {
				return Reject(refuseTakenName(name)), nil
			}
			return done("Opened account %s with %s USDT.", name, balance.Cents()), err
		},
	}
}

func refuseTakenName(name string) *account.Refusal {
	return account.Refuse(account.AccountExists, "There is already an account named %s, in upper or lower case, and it was left as it is. Choose another name.", name)
}

func checkAccountName(name string, code account.Code) *account.Refusal {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	if name != "" && len(name) <= maxAccountNameLength && strings.Contains(alphanumeric, name[:1]) && strings.Trim(name, alphanumeric+"._-") == "" {
		return nil
	}
	return account.Refuse(code, "%.70q cannot be an account's name. A name has up to %d letters, digits, dots, dashes and underscores, "+
		"and starts with a letter or a digit.", name, maxAccountNameLength)
}
