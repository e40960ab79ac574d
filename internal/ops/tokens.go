package ops

import (
	"context"
	"crypto/rand"
	"strings"

	"attest/internal/account"
	"attest/internal/ledger"
)

const (
	tokenIDLength  = 10
	maxLabelLength = 100
)

// TokenMark is how every token begins.
const TokenMark = "attest_"

// TokenPrefix is how every token of a role begins. It lets a door refuse a token
// that is too strong without asking the server.
func TokenPrefix(role Role) string { return TokenMark + role.String() + "_" }

// NewToken is the answer of create_token, and the only place that shows the secret.
type NewToken struct {
	Secret string `json:"token"`
	ID     string `json:"id"`
	Role   string `json:"role"`
	Common
}

// Tokens is the answer of list_tokens.
type Tokens struct {
	Tokens []ledger.Token `json:"tokens"`
	Common
}

func tokenOperations() []Operation {
	roles := []string{Agent.String(), Viewer.String(), Owner.String()}
	return []Operation{{
		Name: "create_token", Role: Owner, Writes: true, Description: "Make a bearer token for this account. It is shown once.",
		Params: []Param{
			{Name: "role", Type: Text, Required: true, Choices: roles,
				Description: "A viewer reads the account, an agent also trades it, and an owner does anything on any account."},
			{Name: "label", Type: Text, Description: "A reminder of who has the token."},
		},
		run: func(ctx context.Context, c *call) (Result, error) {
			role, label := ParseRole(c.args.choice("role", roles...)), c.args.text("label")
			c.args.refuse(checkID("label", label, maxLabelLength, account.InvalidArgument))
			if c.args.refusal != nil {
				return Reject(c.args.refusal), nil
			}
			id, secret := strings.ToLower(rand.Text()[:tokenIDLength]), TokenPrefix(role)+rand.Text()
			err := c.broker.Update(ctx, func(tx *ledger.Tx) error { return tx.AddToken(id, secret, role.String(), label) })
			return &NewToken{secret, id, role.String(), summarize("Token %s has the role %s on account %s. It cannot be shown again.", id, role, c.broker.Account)}, err
		},
	}, {
		Name: "list_tokens", Role: Owner, Description: "List the tokens, without their secrets.",
		run: func(ctx context.Context, c *call) (Result, error) {
			tokens, err := c.broker.Ledger.Tokens(ctx)
			return &Tokens{append([]ledger.Token{}, tokens...), summarize("Tokens in the ledger: %d.", len(tokens))}, err
		},
	}, {
		Name: "revoke_token", Role: Owner, Writes: true, Description: "End a token at once, on every server.",
		Params: []Param{{Name: "id", Type: Text, Required: true, Description: "The token's id, as list_tokens gives it."}},
		run: func(ctx context.Context, c *call) (Result, error) {
			id := strings.ToLower(c.args.text("id"))
			c.args.refuse(checkID("id", id, tokenIDLength, account.InvalidArgument))
			if c.args.refusal != nil {
				return Reject(c.args.refusal), nil
			}
			found, err := c.broker.Ledger.Revoke(ctx, id)
			if !found {
				return Reject(account.Refuse(account.InvalidArgument, "No token has the id %q. List the tokens to find the right one.", id)), err
			}
			return done("Token %s is revoked.", id), err
		},
	}}
}
