package dashboard

import (
	"cmp"
	"encoding/json"
	"html"
	"time"

	"attest/internal/api"
	"attest/internal/desk"
)

// A Snapshot is what the page shows of one account at one moment.
type Snapshot struct {
	// Made is the real time, which a replay's clock does not tell.
	Made time.Time
	// WholeRun is set if no period was chosen for the report.
	WholeRun bool
	Overview api.Overview
	Report   api.Report
	Verified api.Verified
}

// HTML returns the page as one file that needs nothing else and can be sent to a stranger.
func (s Snapshot) HTML() (string, error) {
	report := shareableReport(s.Report)
	// Unlike api.Encode, Marshal escapes <, > and U+2028, so no note can end the element that holds it.
	data, err := json.Marshal(map[string]any{
		"account":   cmp.Or(s.Overview.Account, desk.DefaultAccount),
		"made":      s.Made.UTC().Truncate(time.Second),
		"whole_run": s.WholeRun,
		"overview":  shareableOverview(s.Overview),
		"report":    report,
		"verified":  shareableProof(s.Verified),
	})
	if err != nil {
		return "", err
	}
	// The preview in a mail program runs no script.
	withoutScript := "Open this snapshot in a browser with JavaScript to see all of it. " +
		html.EscapeString(report.Verdict.Headline+" "+report.Verdict.Caution)
	return standalonePage(string(data), withoutScript)
}
