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
		listed, _, err := api.Ask[api.Accounts](r.Context(), caller, api.Request{Operation: "list_accounts"})
		if err != nil {
			return withoutDefault{caller, err}, usual
		}
		// A visitor who may not list the accounts has a token for one that exists.
		if listed == nil {
			return caller, usual
		}
		var names []string
		for _, a := range listed.Accounts {
			names = append(names, a.Name)
		}
		names = append(names, listed.Unreadable...)
		if !slices.Contains(names, desk.DefaultAccount) {
			caller = withoutDefault{Caller: caller}
		}
		if !slices.Contains(names, cmp.Or(usual, desk.DefaultAccount)) && len(names) > 0 {
			usual = names[0]
		}
		return caller, usual
	}
}

// withoutDefault is the Caller for a ledger whose default account is not known to be open.
type withoutDefault struct {
	api.Caller
	// doubt is why the accounts could not be listed, if they could not.
	doubt error
}

// Call implements api.Caller. The page calls an owner's operations only for lists, which open nothing.
func (c withoutDefault) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	op, _ := api.Lookup(request.Operation)
	if op.Role == api.Owner || cmp.Or(request.Account, desk.DefaultAccount) != desk.DefaultAccount {
		return c.Caller.Call(ctx, request)
	}
	if c.doubt != nil {
		return nil, c.doubt
	}
	return api.Encode(api.Reject(account.Refuse(account.UnknownAccount,
		"There is no account named default yet. It opens when an agent or a command first uses it.")))
}
