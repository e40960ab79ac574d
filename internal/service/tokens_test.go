package service_test

import (
	"testing"

	"attest/internal/diagnose/sandbox"
)

func TestAnOwnersTokenOpensNoAccount(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Do("create_token", `"role": "owner", "label": "me"`).Says("summary", "on every account")
		s.Do("list_accounts", "").Has("accounts.#=0")
		s.Do("list_tokens", "").Has("tokens.0.role=owner tokens.0.account=default tokens.0.label=me")
		s.Do("create_token", `"role": "agent"`).Says("summary", "on account default")
		s.Do("list_accounts", "").Has("accounts.0.name=default")
	})
	if err != nil {
		t.Fatal(err)
	}
}
