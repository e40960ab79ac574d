package dashboard

import (
	"encoding/json"
	"time"

	"attest/internal/account"
	"attest/internal/api"
)

// The periods that go by runs and not by days.
const allRuns, earlierRuns = "all", "earlier"

// A window is a period that ends now. Its start moves in steps, since a
// report can go on from the last one only while the start stays where it is.
type window struct{ length, step time.Duration }

var windows = map[string]window{
	"1d":  {24 * time.Hour, 5 * time.Minute},
	"7d":  {7 * 24 * time.Hour, time.Hour},
	"30d": {30 * 24 * time.Hour, time.Hour},
}

// report covers the period that the query "last" names, or else this run.
func (v visit) report() (json.RawMessage, error) {
	last := v.URL.Query().Get("last")
	if last == allRuns || last == earlierRuns {
		return v.reportOfRuns(last)
	}
	if last == "" {
		return v.call("report", nil)
	}
	w, offered := windows[last]
	if !offered {
		refusal := account.Refuse(account.InvalidArgument,
			"last must be 1d, 7d, 30d, all or earlier, not %.20q.", last)
		return api.Encode(api.Reject(refusal))
	}
	// The account's clock may be a replay's.
	return v.reportOver(func(seen *api.Overview) api.Args {
		return api.Args{"from": seen.AsOf.Add(-w.length).Truncate(w.step)}
	})
}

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
