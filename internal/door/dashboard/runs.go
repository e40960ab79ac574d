package dashboard

import (
	"encoding/json"
	"time"

	"attest/internal/api"
)

// The periods that go by runs and not by days.
const allRuns, earlierRuns = "all", "earlier"

// reportOfRuns covers the account from its opening, up to now or to its last reset.
func (v visit) reportOfRuns(runs string) (json.RawMessage, error) {
	// A report starts no earlier than its account.
	opening := time.Unix(0, 0).UTC()
	if runs == allRuns {
		return v.call("report", api.Args{"from": opening})
	}
	return v.reportOver(func(seen *api.Overview) api.Args { return api.Args{"from": opening, "to": seen.RunStarted} })
}

// reportOver reports on a period that depends on the account's own times.
func (v visit) reportOver(period func(*api.Overview) api.Args) (json.RawMessage, error) {
	answer, err := v.overview()
	if err != nil {
		return nil, err
	}
	seen, _, err := api.Decode[api.Overview](answer)
	if seen == nil || err != nil {
		return answer, err
	}
	return v.call("report", period(seen))
}

// overviewOfPeriod lists the trades of the runs that the chosen period can reach into.
func (v visit) overviewOfPeriod() (json.RawMessage, error) {
	switch v.URL.Query().Get("last") {
	case "":
		return v.overview()
	case earlierRuns:
		return v.call("overview", api.Args{"runs": earlierRuns})
	}
	return v.call("overview", api.Args{"runs": allRuns})
}
