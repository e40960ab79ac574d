package dashboard

import (
	"encoding/json"

	"attest/internal/api"
	"attest/internal/trial"
)

// ranking sets all accounts side by side. The caller refuses it to anyone but the owner.
func (v visit) ranking() (json.RawMessage, error) { return v.call("report_all", nil) }

// trials compares the ledger's trials. They are no operation, so whoever may list the accounts may see them.
func (d *dashboard) trials(v visit) (json.RawMessage, error) {
	answer, err := v.call("list_accounts", nil)
	if err != nil {
		return nil, err
	}
	if accounts, _, err := api.Decode[api.Accounts](answer); accounts == nil || err != nil {
		return answer, err
	}
	var trials []*trial.Trial
	if d.options.Trials != nil {
		if trials, err = trial.All(v.Context(), d.options.Trials); err != nil {
			return nil, err
		}
	}
	compared, err := trial.Compare(v.Context(), trials)
	if err != nil {
		return nil, err
	}
	return api.Encode(compared)
}
