package remote

import (
	"context"
	"encoding/json"
	"strings"
	"unicode"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/guard"
	"attest/internal/service"
	"attest/internal/settings"
)

// A Router sends each call to the server that the settings name or, if they name
// none, to the local service.
type Router struct {
	Local *service.Service
	// AgentOnly refuses any token but an agent's, for a door whose settings the agent can read.
	AgentOnly bool
}

// Call implements api.Caller.
func (r Router) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	config := r.Local.Settings(request.Account)
	// The local service says what is wrong with broken settings.
	if config.ServerURL == "" || config.Broken != nil {
		return r.Local.CallWith(ctx, config, request)
	}
	if refusal := r.checkToken(config.ServerToken); refusal != nil {
		return api.Encode(api.Reject(refusal))
	}
	answer, err := Client{URL: config.ServerURL, Token: config.ServerToken}.Call(ctx, request)
	if err != nil || request.Operation != "get_portfolio" {
		return answer, err
	}
	return r.withLocalGuard(answer, config, request)
}

func (r Router) checkToken(token string) *account.Refusal {
	switch {
	case token == "" || strings.ContainsFunc(token, func(c rune) bool { return c <= ' ' || c > unicode.MaxASCII }):
		return account.Refuse(account.BadConfig,
			"server_url is set, but server_token is not a token. The server's owner can make one.")
	case r.AgentOnly && !strings.HasPrefix(token, api.TokenPrefix(api.Agent)):
		return account.Refuse(account.BadConfig,
			"server_token must be an agent token, since the agent can read this setting. "+
				"Nothing was sent. The owner should put one in its place, and revoke this one.")
	}
	return nil
}

// withLocalGuard makes a status describe this machine's guard, not the server's.
func (r Router) withLocalGuard(
	answer json.RawMessage, config *settings.Settings, request api.Request,
) (json.RawMessage, error) {
	portfolio, _, err := api.Decode[api.Portfolio](answer)
	if portfolio == nil || err != nil {
		return answer, err
	}
	var warnings []string
	portfolio.PaperMode, warnings = guard.Describe(r.Local.Home(), config.Guard, request)
	portfolio.Warnings = append(append(portfolio.Warnings, warnings...), config.Warnings...)
	return api.Encode(portfolio)
}
