package view

import "attest/internal/api"

// Tokens lists a ledger's tokens.
func (s Style) Tokens(r *api.Tokens) string {
	p := &page{Style: s, common: r.Common}
	if len(r.Tokens) == 0 {
		p.line("No tokens yet. `attest tokens create --role agent` makes one.")
		return p.end()
	}
	rows := [][]string{{"ID", "ROLE", "ACCOUNT", "CREATED", "STATE", "LABEL"}}
	for _, t := range r.Tokens {
		state := "in force"
		if !t.Revoked.IsZero() {
			state = "revoked " + timestamp(t.Revoked)
		}
		rows = append(rows, []string{t.ID, t.Role, t.Account, timestamp(t.Created), state, Printable(t.Label)})
	}
	p.table(rows)
	return p.end()
}
