package api

import (
	"time"

	"attest/internal/account"
	"attest/internal/audit"
	"attest/internal/claims"
	"attest/internal/money"
	"attest/internal/report"
)

// Checked is the answer of check_claims.
type Checked struct {
	Claims []Claim `json:"claims"`
	// Skipped lists, for explain, the figures that were read as no claim. They have no field.
	Skipped []Claim `json:"skipped,omitempty"`
	// Notes are the lines to show under the reply, after a blank line.
	Notes []string `json:"notes"`
	Common
}

// A Claim is one figure of a reply, between two byte offsets, with its verdict.
type Claim struct {
	Field   claims.Field    `json:"field"`
	Symbol  *account.Symbol `json:"symbol"`
	Value   money.Amount    `json:"value"`
	Start   int             `json:"start"`
	End     int             `json:"end"`
	Verdict claims.Verdict  `json:"verdict"`
	// Inferred is set if no word names the figure, so that its field is a guess.
	Inferred bool `json:"inferred"`
	// Rule names the rule that read it, and Why gives the reason for the verdict. They are for explain.
	Rule string `json:"rule,omitempty"`
	Why  string `json:"why,omitempty"`
}

// Verified is the answer of verify.
type Verified struct {
	OK bool `json:"ok"`
	// Entries, Fills and Head describe the journal as far as it is sound.
	Entries int64   `json:"entries"`
	Fills   int64   `json:"fills"`
	Head    *string `json:"head"`
	// ReceiptEntry is the entry that has the receipt asked about.
	ReceiptEntry int64 `json:"receipt_entry,omitempty"`
	// Problem is null if OK.
	Problem *audit.Problem `json:"problem"`
	// AsOf and WholeAt are set if the check was incremental. Every entry has been read since WholeAt.
	// Both are by the machine's clock, even for a replay.
	AsOf    time.Time `json:"as_of,omitzero"`
	WholeAt time.Time `json:"whole_at,omitzero"`
	Common
}

// A JournalPage is the answer of read_journal. It is empty past the last entry.
type JournalPage struct {
	Entries []JournalEntry `json:"entries"`
	Common
}

// A JournalEntry is an entry as it is stored, unchecked.
type JournalEntry struct {
	Seq  int64  `json:"seq"`
	Hash string `json:"hash"`
	Text string `json:"text"`
}

// A Report is the answer of report.
type Report struct {
	report.Report
	Common
}

// Reports is the answer of report_all. Live and Replays each cover one period, best return first.
type Reports struct {
	Live     []NamedReport    `json:"live_accounts"`
	Replays  []NamedReport    `json:"replay_accounts"`
	Unranked []UnrankedReport `json:"unranked_accounts"`
	// Compared is the number of accounts that each verdict allows for.
	Compared int `json:"compared"`
	Common
}

// An UnrankedReport is that of an account which cannot be set against the others, over its own period.
type UnrankedReport struct {
	NamedReport
	Reason string `json:"reason"`
}

// A NamedReport is one account's report, without its curve.
type NamedReport struct {
	Name string `json:"name"`
	Report
}
