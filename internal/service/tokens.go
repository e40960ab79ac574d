package service

import (
	"context"
	"crypto/rand"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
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
	books, err := c.desk.AddToken(ctx, id, secret, role.String(), label)
	result := &api.NewToken{
		Secret: secret, ID: id, Role: role.String(),
		Common: summarize("Token %s has the role %s on account %s. It cannot be shown again.",
			id, role, c.desk.Account),
	}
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
