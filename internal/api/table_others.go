package api

import "attest/internal/account"

// hostOperations are those that an agent's host calls for it.
func hostOperations() []Operation {
	return []Operation{{
		Name: "check_claims", Role: Agent,
		Description: "Check the figures and trades in an agent's reply against the ledger. " +
			"A host calls it at the end of a turn.",
		Params: []Param{
			{Name: "reply", Type: Text, Description: "The reply, of up to 1 MB. It is not stored."},
			{Name: "earlier", Type: Text,
				Description: "What the agent wrote between its tool calls in the same turn, of up to 1 MB. " +
					"A figure there is not wrong if it may have been true at the time."},
			{Name: "explain", Type: Flag, Description: "Say how each figure was read, and why it got its verdict."},
			{Name: "whole_account", Type: Flag,
				Description: "Go by what any session was told and refused, for a host that cannot name the session."},
			{Name: "seen", Type: Text,
				Description: "What the conversation's tool results showed, as JSON text of up to 256 KiB. " +
					"It takes the place of the session, and of whole_account."},
		},
	}, {
		Name: "list_tools", Role: Viewer, Description: "Name the tools that are of use on this account.",
	}}
}

func ownerOperations() []Operation {
	return []Operation{{
		Name: "force_cancel", Role: Owner, Writes: true,
		Description: "Cancel an open order even while settling is behind. The minutes not yet settled never reach it.",
		Params:      cancelParams(),
	}, {
		Name: "advance", Role: Owner, Writes: true, Description: "Move the clock of a replay account forward.",
		Params: []Param{{Name: "seconds", Type: Integer, Required: true, Description: "How far to go."}},
	}, {
		Name: "resume", Role: Owner, Writes: true, Description: "Lift the kill switch.",
	}, {
		Name: "reset", Role: Owner, Writes: true, Description: "Start a fresh run. Earlier runs stay in the journal.",
		Params: []Param{balanceParam("amount")},
	}, {
		Name: "write_off", Role: Owner, Writes: true,
		Description: "Close the position in a delisted coin or stock at zero.",
		Params:      []Param{symbolParam()},
	}, {
		Name: "create_account", Role: Owner, Writes: true, Description: "Open a new account.",
		Params: []Param{
			{Name: "name", Type: Text, Required: true, Description: "The new account's name."},
			balanceParam("balance"),
			{Name: "market", Type: Text, Choices: account.MarketNames(),
				Description: "What it trades. The default is the setting market."},
		},
	}, {
		Name: "list_accounts", Role: Owner, Description: "List the ledger's accounts.",
	}}
}

// auditOperations are for the people who look on.
func auditOperations() []Operation {
	period := []Param{
		{Name: "from", Type: Text,
			Description: "The start of the period (RFC 3339). The default is the start of the run."},
		{Name: "to", Type: Text,
			Description: "The end of the period (RFC 3339), which is not part of it. The default is now."},
	}
	return []Operation{{
		Name: "verify", Role: Viewer,
		Description: "Check the journal's chain, work every fill out again, and compare the result with the balances.",
		Params: []Param{
			{Name: "receipt", Type: Text,
				Description: "A fill's receipt, or an earlier head hash, that must be in the journal."},
			{Name: "incremental", Type: Flag,
				Description: "Check the new entries and the balances, and older entries only from time to time. " +
					"It is for a caller that asks again and again, and takes no receipt."},
		},
	}, {
		Name: "read_journal", Role: Viewer,
		Description: "Read a page of the journal's entries as they are stored, oldest first.",
		Params: []Param{
			{Name: "from", Type: Integer, Description: "The seq of the first entry to return. The default is 1."},
		},
	}, {
		Name: "report", Role: Viewer, Params: period,
		Description: "Judge a period of the account against simply holding: return, drawdown, costs and conduct.",
	}, {
		Name: "report_all", Role: Owner,
		Description: "Put the reports of all accounts side by side, over the period that they share.",
		Params: append([]Param{
			{Name: "match", Type: Text, Description: "Only the accounts whose names fit this pattern, such as grid-*."},
		}, period...),
	}, {
		Name: "overview", Role: Viewer,
		Description: "Get the portfolio and the latest fills for a person who looks on. " +
			"Unlike get_portfolio, it leaves no figures behind that an agent may then repeat.",
		Params: []Param{
			{Name: "runs", Type: Text, Choices: []string{"this", "earlier", "all"},
				Description: "The runs whose fills are listed. The default is this one."},
		},
	}}
}

func tokenOperations() []Operation {
	return []Operation{{
		Name: "create_token", Role: Owner, Writes: true,
		Description: "Make a bearer token for this account. It is shown once.",
		Params: []Param{
			{Name: "role", Type: Text, Required: true, Choices: RoleNames(),
				Description: "A viewer reads the account, an agent also trades it, " +
					"and an owner does anything on any account."},
			{Name: "label", Type: Text, Description: "A reminder of who has the token."},
		},
	}, {
		Name: "list_tokens", Role: Owner, Description: "List the tokens, without their secrets.",
	}, {
		Name: "revoke_token", Role: Owner, Writes: true, Description: "End a token at once, on every server.",
		Params: []Param{
			{Name: "id", Type: Text, Required: true, Description: "The token's id, as list_tokens gives it."},
		},
	}}
}

func balanceParam(name string) Param {
	const description = "Cash to start with. The default is the setting starting_balance."
	return Param{Name: name, Type: Amount, Description: description}
}
