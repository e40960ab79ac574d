package api

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// Done is the answer of an operation that has nothing to report but itself.
type Done struct {
	// Status is "done", or "unchanged" if there was nothing to do.
	Status string `json:"status"`
	Common
}

// Accounts is the answer of list_accounts.
type Accounts struct {
	Accounts []AccountLine `json:"accounts"`
	// Unreadable names the accounts whose balances cannot be read. A warning says why.
	Unreadable []string `json:"unreadable,omitempty"`
	Common
}

// An AccountLine is what can be said of an account without prices.
type AccountLine struct {
	Name            string         `json:"name"`
	Market          account.Market `json:"market"`
	Run             int            `json:"run"`
	Started         time.Time      `json:"started"`
	StartingBalance money.Amount   `json:"starting_balance"`
	Cash            money.Amount   `json:"cash"`
	Positions       int            `json:"positions"`
	Trades          int64          `json:"trades"`
	Replay          bool           `json:"replay"`
	Imported        bool           `json:"imported"`
}

// Restored is the answer of an import.
type Restored struct {
	Status  string `json:"status"`
	Entries int64  `json:"entries"`
	Fills   int64  `json:"fills"`
	Head    string `json:"head"`
	Common
}

// NewToken is the answer of create_token, and the only place that shows the secret.
type NewToken struct {
	Secret string `json:"token"`
	ID     string `json:"id"`
	Role   string `json:"role"`
	Common
}

// Tokens is the answer of list_tokens.
type Tokens struct {
	Tokens []Token `json:"tokens"`
	Common
}

// A Token is what is known of a bearer token, without its secret.
type Token struct {
	ID      string    `json:"id"`
	Role    string    `json:"role"`
	Account string    `json:"account"`
	Label   string    `json:"label,omitempty"`
	Created time.Time `json:"created"`
	Revoked time.Time `json:"revoked,omitzero"`
}

// ToolNames is the answer of list_tools.
type ToolNames struct {
	Tools []string `json:"tools"`
	Common
}
