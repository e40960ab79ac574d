package doctor

import (
	"context"
	"fmt"
	"time"

	"attest/internal/alerts"
	"attest/internal/ledger"
)

// longestAlertWait is well above both the longest pause after a failed post and a scheduler's usual five minutes.
const longestAlertWait = 15 * time.Minute

// examineAlerts goes by what is waiting in the ledger, since a test post would reach the owner's chat.
func examineAlerts(ctx context.Context, books *ledger.Ledger, accountName string) []Finding {
	a, now, err := books.AsStored(ctx, accountName)
	// Other findings tell of an account that is missing or damaged. A replay's clock says nothing of a wait.
	if err != nil || a.State.Replay != nil {
		return nil
	}
	finding := Finding{"alerts", Warning, "", ""}
	switch since, started, err := alerts.WaitingSince(ctx, books, a); {
	case err != nil:
		finding.Detail = err.Error()
	case !started:
		finding.Detail = "notify_url is set, but no watch or server has posted for this account yet"
		finding.Remedy = "Keep `attest watch` or `attest serve` running, or schedule `attest watch --once`."
	case !since.IsZero() && now.Sub(since) > longestAlertWait:
		finding.Detail = fmt.Sprintf("alerts have waited to be posted since %s", since.UTC().Format(time.RFC3339))
		finding.Remedy = "Either notify_url fails, or no watch or server is running. " +
			"`attest watch --once` posts them, or says why it cannot."
	default:
		finding.Level, finding.Detail = OK, "none is overdue at notify_url"
	}
	return []Finding{finding}
}
