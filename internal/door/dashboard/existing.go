package dashboard

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
)

// openingNothing makes a visit that names no account show one that exists. It also keeps
// the page from opening the default account, as any other read of it would.
func openingNothing(resolve Resolver) Resolver {
	return func(r *http.Request) (api.Caller, string) {
		caller, usual := resolve(r)
		if named := r.URL.Query().Get("account"); named != "" && named != desk.DefaultAccount {
			return caller, usual
		}
		// A visitor who may not list the accounts has a token for one that exists.
		listed, _, err := api.Ask[api.Accounts](r.Context(), caller, api.Request{Operation: "list_accounts"})
		if listed == nil || err != nil {
			return caller, usual
		}
		exists := func(name string) bool {
			return slices.ContainsFunc(listed.Accounts, func(a api.AccountLine) bool { return a.Name == name })
		}
		if !exists(desk.DefaultAccount) {
			caller = withoutDefault{caller}
		}
		if !exists(cmp.Or(usual, desk.DefaultAccount)) && len(listed.Accounts) > 0 {
			usual = listed.Accounts[0].Name
		}
		return caller, usual
	}
}

// withoutDefault is the Caller for a ledger whose default account has not been opened.
type withoutDefault struct{ api.Caller }

// Call implements api.Caller. The page calls an owner's operations only for lists, which open nothing.
func (c withoutDefault) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	op, _ := api.Lookup(request.Operation)
	if op.Role == api.Owner || cmp.Or(request.Account, desk.DefaultAccount) != desk.DefaultAccount {
		return c.Caller.Call(ctx, request)
	}
	return api.Encode(api.Reject(account.Refuse(account.UnknownAccount,
		"There is no account named default yet. It opens when an agent or a command first uses it.")))
}
