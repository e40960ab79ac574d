package ledger

import (
	"context"
	"time"
)

// A Token is what the ledger knows of a bearer token. Of the secret itself it
// keeps only a hash.
type Token struct {
	ID      string    `json:"id"`
	Role    string    `json:"role"`
	Account string    `json:"account"`
	Label   string    `json:"label,omitempty"`
	Created time.Time `json:"created"`
	Revoked time.Time `json:"revoked,omitzero"`
}

const tokenColumns = `id, role, account, label, created, revoked`

func scanToken(scan Scan) (t Token, err error) {
	var created, revoked int64
	err = scan(&t.ID, &t.Role, &t.Account, &t.Label, &created, &revoked)
	t.Created = time.UnixMilli(created).UTC()
	if revoked != 0 {
		t.Revoked = time.UnixMilli(revoked).UTC()
	}
	return t, err
}

// AddToken stores a token for this account. The secret must be random and long.
func (tx *Tx) AddToken(id, secret, role, label string) error {
	return insertToken(tx.conn, secret, Token{ID: id, Role: role, Account: tx.Name, Label: label, Created: tx.wall})
}

// AddToken stores a token whose account need not exist yet, and dates it. The secret must be random and long.
func (l *Ledger) AddToken(ctx context.Context, secret string, token Token) error {
	return l.write(ctx, synced, func(c conn) (err error) {
		if token.Created, err = l.engine.now(c); err != nil {
			return err
		}
		return insertToken(c, secret, token)
	})
}

func insertToken(c conn, secret string, t Token) error {
	return c.exec(`INSERT INTO tokens (hash, `+tokenColumns+`) VALUES ($1, $2, $3, $4, $5, $6, 0)`,
		hashOf([]byte(secret)), t.ID, t.Role, t.Account, t.Label, t.Created.UnixMilli())
}

// Authenticate returns the token with a secret, or nil if there is none in force.
func (l *Ledger) Authenticate(ctx context.Context, secret string) (*Token, error) {
	const query = `SELECT ` + tokenColumns + ` FROM tokens WHERE hash = $1 AND revoked = 0`
	tokens, err := l.queryTokens(ctx, query, hashOf([]byte(secret)))
	if err != nil || len(tokens) == 0 {
		return nil, err
	}
	return &tokens[0], nil
}

// Tokens lists every token, oldest first.
func (l *Ledger) Tokens(ctx context.Context) ([]Token, error) {
	return l.queryTokens(ctx, `SELECT `+tokenColumns+` FROM tokens ORDER BY created, id`)
}

func (l *Ledger) queryTokens(ctx context.Context, query string, args ...any) (tokens []Token, err error) {
	err = l.read(ctx, func(c conn) error {
		return c.each(query, args, func(scan Scan) error {
			token, err := scanToken(scan)
			tokens = append(tokens, token)
			return err
		})
	})
	return tokens, err
}

// Revoke ends a token for good, and reports whether there is one with that id.
func (l *Ledger) Revoke(ctx context.Context, id string) (found bool, err error) {
	const revoke = `UPDATE tokens SET revoked = CASE revoked WHEN 0 THEN $2 ELSE revoked END WHERE id = $1 RETURNING id`
	err = l.write(ctx, synced, func(c conn) error {
		now, err := l.engine.now(c)
		if err == nil {
			found, err = queryRow(c, revoke, id, now.UnixMilli()).Scan(new(string))
		}
		return err
	})
	return found, err
}
