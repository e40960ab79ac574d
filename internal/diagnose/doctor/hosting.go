package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/door/dashboard"
	"attest/internal/door/remote"
	"attest/internal/service"
	"attest/internal/settings"
)

// examineServer checks the connection and the token. It replaces the checks of the ledger, the
// sources and the clock, which are all on the server.
func examineServer(
	ctx context.Context, local *service.Service, hosting settings.Hosting, accountName string,
) (findings []Finding) {
	address, _ := url.Parse(hosting.ServerURL) // The settings have checked it.
	if address.Scheme == "http" && !dashboard.IsLoopback(address.Host) {
		findings = append(findings, Finding{
			"server", Warning, "the token travels to " + address.Host + " in the clear",
			"Use an https:// address in server_url.",
		})
	}
	if hosting.DatabaseURL != "" {
		findings = append(findings, Finding{
			"settings", Warning, "database_url is set beside server_url",
			"Remove it: whoever can read it can change the ledger.",
		})
	}
	request := api.Request{Account: accountName}.With("list_tools", nil)
	answer, rejection, err := api.Ask[api.ToolNames](ctx, remote.Router{Local: local}, request)
	switch {
	case err != nil:
		return append(findings, Finding{"server", Problem, err.Error(), ""}) // The client's errors carry their remedy.
	case rejection != nil:
		return append(findings, Finding{
			"token", Problem, rejection.Reason, "Check server_token, and --account or ATTEST_ACCOUNT.",
		})
	}
	token := examineToken(hosting.ServerToken, cmp.Or(answer.Account, desk.DefaultAccount))
	findings = append(findings, Finding{"server", OK, address.Host + " answers", ""}, token)
	for _, warning := range answer.Warnings {
		findings = append(findings, Finding{"server", Warning, warning, "Tell the server's owner."})
	}
	return findings
}

// examineToken reads the role from the token's prefix. That is safe, since the server has accepted the whole token.
func examineToken(token, accountName string) Finding {
	role, _, _ := strings.Cut(strings.TrimPrefix(token, api.TokenMark), "_")
	finding := Finding{"token", OK, fmt.Sprintf("has the role %s, on account %s", role, accountName), ""}
	if api.ParseRole(role) == api.Owner {
		finding.Level = Warning
		finding.Remedy = "An agent that can read this home's settings can lift its own limits. Give it an agent token."
	}
	return finding
}

// databaseName describes a database_url without its password, and is empty for none.
func databaseName(databaseURL string) string {
	if databaseURL == "" {
		return ""
	}
	if address, err := url.Parse(databaseURL); err == nil {
		return "the PostgreSQL database " + address.Host + address.Path
	}
	return "the PostgreSQL database"
}
