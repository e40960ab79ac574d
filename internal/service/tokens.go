package service

import (
	"context"
	"crypto/rand"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
)

const (
	tokenIDLength  = 10
	maxLabelLength = 100
)

func createToken(ctx context.Context, c call) (reply, error) {
	role, label := api.ParseRole(c.args.Choice("role", api.RoleNames()...)), c.args.ID("label", maxLabelLength)
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	id, secret := strings.ToLower(rand.Text()[:tokenIDLength]), api.TokenPrefix(role)+rand.Text()
	reach := "account " + c.desk.Account
	if role == api.Owner {
		reach = "every account"
	}
	result := &api.NewToken{
		Secret: secret, ID: id, Role: role.String(),
		Common: summarize("Token %s has the role %s on %s. It cannot be shown again.", id, role, reach),
	}
	// An owner may never use the default account, so their token does not open it. Unreadable
	// settings may name another ledger, so then the account has to be there.
	if role == api.Owner && c.desk.Account == desk.DefaultAccount && c.desk.Settings.Broken == nil {
		token := ledger.Token{ID: id, Role: role.String(), Account: c.desk.Account, Label: label}
		return reply{result: result}, c.desk.Ledger.AddToken(ctx, secret, token)
	}
	books, err := c.desk.AddToken(ctx, id, secret, role.String(), label)
	return reply{result: result, books: books}, err
}

func listTokens(ctx context.Context, c call) (reply, error) {
	tokens, err := c.desk.Ledger.Tokens(ctx)
	result := &api.Tokens{Tokens: []api.Token{}, Common: summarize("Tokens in the ledger: %d.", len(tokens))}
	for _, token := range tokens {
		result.Tokens = append(result.Tokens, api.Token(token))
	}
	return reply{result: result}, err
}

func revokeToken(ctx context.Context, c call) (reply, error) {
	id := strings.ToLower(c.args.ID("id", tokenIDLength))
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	found, err := c.desk.Ledger.Revoke(ctx, id)
	if !found {
		return rejected(account.Refuse(account.InvalidArgument,
			"No token has the id %q. List the tokens to find the right one.", id)), err
	}
	return reply{result: done("Token %s is revoked.", id)}, err
}
