package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/ledger"
	"attest/internal/settings"
)

const maxAccountNameLength = 64

func listAccounts(ctx context.Context, c call) (reply, error) {
	snapshots, unreadable, err := c.desk.Ledger.ReadableAccounts(ctx)
	result := &api.Accounts{Accounts: []api.AccountLine{}}
	for _, snapshot := range snapshots {
		s := snapshot.State
		result.Accounts = append(result.Accounts, api.AccountLine{
			Name: snapshot.Name, Market: cmp.Or(s.Market, account.Spot), Run: s.Number, Started: s.Started,
			StartingBalance: s.StartingBalance, Cash: s.Cash, Positions: len(s.Positions), Trades: s.Buys + s.Sells,
			Replay: s.Replay != nil, Imported: !snapshot.Notes.Imported.IsZero(),
		})
	}
	for _, u := range unreadable {
		result.Unreadable = append(result.Unreadable, u.Name)
	}
	result.Common = summarize("Accounts in the ledger: %d.", len(snapshots)+len(unreadable))
	return reply{result: result, warnings: warnOfUnreadable(unreadable)}, err
}

func warnOfUnreadable(accounts []ledger.Unreadable) (warnings []string) {
	for _, u := range accounts {
		warnings = append(warnings, fmt.Sprintf("Account %s is left out: %v.", u.Name, u.Cause))
	}
	return warnings
}

func createAccount(ctx context.Context, c call) (reply, error) {
	name := c.args.Text("name")
	c.args.Refuse(checkAccountName(name, account.InvalidArgument))
	config := c.service.Settings(name)
	market := c.newMarket(config)
	balance, refusal := c.startingBalance("balance", config)
	if refusal != nil {
		return rejected(refusal), nil
	}
	err := c.desk.Ledger.Create(ctx, name, market, balance)
	if errors.Is(err, ledger.ErrAccountExists) {
		return rejected(refuseTakenName(name)), nil
	}
	result := done("Opened %s %s with %s %s.", kindOf(market), name, balance.Cents(), market.Currency())
	return reply{result: result}, err
}

// newMarket reads the market of a new account.
func (c call) newMarket(config *settings.Settings) account.Market {
	return cmp.Or(account.Market(c.args.Choice("market", account.MarketNames()...)), config.NewMarket)
}

func kindOf(market account.Market) string {
	if market == account.Spot {
		return "account"
	}
	return string(market) + " account"
}

func refuseTakenName(name string) *account.Refusal {
	return account.Refuse(account.AccountExists, "There is already an account named %s, in upper or lower case, "+
		"or a trial that needs the name. It was left as it is. Choose another name.", name)
}

// CheckAccountName returns nil for text that can be an account's name.
func CheckAccountName(name string) *account.Refusal {
	return checkAccountName(name, account.InvalidArgument)
}

func checkAccountName(name string, code account.Code) *account.Refusal {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	startsWell := name != "" && strings.Contains(alphanumeric, name[:1])
	if startsWell && len(name) <= maxAccountNameLength && strings.Trim(name, alphanumeric+"._-") == "" {
		return nil
	}
	return account.Refuse(code, "%.70q cannot be an account's name. A name has up to %d letters, digits, dots, "+
		"dashes and underscores, and starts with a letter or a digit.", name, maxAccountNameLength)
}
