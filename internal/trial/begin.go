package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/replay"
	"attest/internal/service"
)

// Begin copies the files into the ledger and plans a trial on them. It also returns the files' warnings.
func Begin(
	ctx context.Context, local *service.Service, name string, c Choices, importing func(done, total int64),
) (*Trial, []string, error) {
	c.Periods, c.Length = cmp.Or(c.Periods, DefaultPeriods), cmp.Or(c.Length, DefaultLength)
	books, err := local.Ledger(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := checkNames(ctx, books, name, c.Periods); err != nil {
		return nil, nil, err
	}
	firstAccount := accountName(name, 0, c.Periods)
	recording, refusal, err := local.Record(ctx, service.NewReplay{
		Name: firstAccount, Balance: c.Balance, Market: c.Market,
		Files: c.Files, Funding: c.Funding, Blind: c.Blind, Progress: importing,
	})
	if refusal != nil {
		return nil, nil, Refused{refusal}
	} else if err != nil {
		return nil, nil, err
	}
	warnings, err := add(ctx, books, name, c, recording, local.Settings(firstAccount).TermsOn(recording.Market()))
	if err != nil {
		return nil, nil, cmp.Or(books.DropUnclaimed(context.WithoutCancel(ctx), recording.Recording), err)
	}
	t, err := Find(ctx, local, name)
	return t, warnings, err
}

// add plans a trial on a recording, and stores it.
func add(
	ctx context.Context, books *ledger.Ledger, name string, c Choices, recording service.Recording, terms account.Terms,
) (warnings []string, err error) {
	gaps, err := replay.Gaps(ctx, books, recording.Imported, longestGap(c.Length, recording.Replay))
	if err != nil {
		return nil, err
	}
	p, err := newPlan(c, recording, gaps)
	if err != nil {
		return nil, err
	}
	if warnings, err = p.warnings(ctx, books, recording, gaps); err != nil {
		return nil, err
	}
	p.FeeBps, p.SlippageBps = terms.FeeBps, terms.SlippageBps
	text, _ := json.Marshal(p) // It is plain data.
	progress := map[string]string{}
	for _, period := range p.periods(name) {
		progress[period.account] = ""
	}
	stored := ledger.Trial{Name: name, Recording: recording.Recording, Plan: string(text), Progress: progress}
	return warnings, books.AddTrial(ctx, stored)
}

// warnings say what the files lack for the plan's periods.
func (p plan) warnings(
	ctx context.Context, books *ledger.Ledger, recording service.Recording, gaps []replay.Period,
) ([]string, error) {
	warnings := recording.Warnings
	if history := p.shortHistory(recording); history != "" {
		warnings = append(warnings, "The first period has only "+history+" of history before it to read.")
	}
	if len(gaps) > 0 {
		warnings = append(warnings, fmt.Sprintf("The periods keep out of the files' long gaps, of which there are %d.",
			len(gaps)))
	}
	ofFunding, err := recording.WarnOfFunding(ctx, books, replay.Period{From: p.Starts[0], To: recording.End})
	return append(warnings, ofFunding...), err
}

func checkNames(ctx context.Context, books *ledger.Ledger, name string, periods int) error {
	switch {
	case periods < 1 || periods > MaxPeriods:
		return refuse("A trial has from 1 to %d periods.", MaxPeriods)
	case len(name) > maxNameLength || service.CheckAccountName(name) != nil:
		return refuse("%.70q cannot be a trial's name. A name has up to %d letters, digits, dots, dashes and "+
			"underscores, and starts with a letter or a digit.", name, maxNameLength)
	}
	accounts, err := books.Accounts(ctx)
	for i := range periods {
		wanted := accountName(name, i, periods)
		if slices.ContainsFunc(accounts, func(s ledger.Snapshot) bool { return strings.EqualFold(s.Name, wanted) }) {
			return Refused{account.Refuse(account.AccountExists,
				"The trial needs an account named %s, and there is one already. Choose another name.", wanted)}
		}
	}
	return err
}
