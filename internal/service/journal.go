package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"attest/internal/api"
	"attest/internal/audit"
	"attest/internal/desk"
	"attest/internal/ledger"
)

const minReceiptDigits, maxReceiptDigits = 16, 64

func verify(ctx context.Context, c call) (reply, error) {
	receipt, incremental := readReceipt(c.args), c.args.Flag("incremental")
	if incremental && receipt != "" {
		c.args.Fail("A receipt is looked for in the whole journal, so leave out incremental.")
	}
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	now := c.service.world.Now().UTC().Truncate(time.Millisecond)
	outcome, wholeAt, err := c.audit(ctx, receipt, incremental, now)
	if outcome.Problem != nil && outcome.Problem.Part == audit.Journal {
		c.service.folds.Forget(c.desk.Ledger, c.desk.Account) // A report must not rest on entries that are gone.
	}
	// Opening the default account here would stand in the way of importing it.
	if errors.Is(err, ledger.ErrNoAccount) && c.desk.Account == desk.DefaultAccount {
		outcome.Problem = outcome.MissReceipt(receipt)
	} else if err != nil {
		return reply{}, err
	}
	result := &api.Verified{
		OK: outcome.Problem == nil, Problem: outcome.Problem,
		Entries: outcome.Entries, Fills: outcome.Fills, ReceiptEntry: outcome.ReceiptEntry,
	}
	if incremental {
		result.AsOf, result.WholeAt = now, cmp.Or(wholeAt, now)
	}
	if outcome.Entries > 0 {
		result.Head = &outcome.Head
	}
	switch {
	case !result.OK:
		result.Common = summarize("Verification failed: %s.", outcome.Problem)
	case outcome.Entries == 0:
		result.Common = summarize("There is nothing to verify: the account %s has not been used yet. "+
			"No other account was looked at.", c.desk.Account)
	default:
		result.Common = summarize("Verified %s: the chain is whole, every fill follows from its inputs, "+
			"and the balances agree.", extent(outcome.Fold))
	}
	return reply{result: result}, nil
}

func (c call) audit(
	ctx context.Context, receipt string, incremental bool, now time.Time,
) (outcome audit.Outcome, wholeAt time.Time, err error) {
	books, name := c.desk.Ledger, c.desk.Account
	if incremental {
		return c.service.audits.Verify(ctx, books, name, now)
	}
	options := audit.Options{Receipt: receipt, Progress: c.request.Progress, Sound: c.request.Sound}
	outcome, err = audit.Verify(ctx, books, name, options)
	if outcome.Problem != nil && outcome.Problem.Part != audit.Receipt {
		c.service.audits.Forget(books, name) // The next incremental check must find it too.
	}
	return outcome, now, err
}

func readReceipt(a *api.Arguments) string {
	receipt := strings.ToLower(a.Text("receipt"))
	isHex := strings.Trim(receipt, "0123456789abcdef") == ""
	if receipt != "" && (len(receipt) < minReceiptDigits || len(receipt) > maxReceiptDigits || !isHex) {
		a.Fail("receipt must be the %d hex digits from a fill's result, or a whole hash, not %.70q.",
			minReceiptDigits, a.Text("receipt"))
	}
	return receipt
}

// extent says how long a journal is: "12 entries with 1 fill".
func extent(f audit.Fold) string {
	entries, fills := "entries", "fills"
	if f.Entries == 1 {
		entries = "entry"
	}
	if f.Fills == 1 {
		fills = "fill"
	}
	return fmt.Sprintf("%d %s with %d %s", f.Entries, entries, f.Fills, fills)
}

func readJournal(ctx context.Context, c call) (reply, error) {
	from := c.args.Count("from", 1, math.MaxInt64)
	if refusal := c.args.Refusal(); refusal != nil {
		return rejected(refusal), nil
	}
	page, err := c.desk.Ledger.Journal(ctx, c.desk.Account, from-1)
	if err == nil && len(page) == 0 && c.desk.Account != desk.DefaultAccount {
		_, err = c.desk.Ledger.Cached(ctx, c.desk.Account) // The account may not exist.
	}
	result := &api.JournalPage{Entries: make([]api.JournalEntry, len(page))}
	for i, stored := range page {
		result.Entries[i] = api.JournalEntry{Seq: stored.Seq, Hash: stored.Hash, Text: string(stored.Text)}
	}
	result.Common = summarize("Entries listed, oldest first: %d.", len(page))
	return reply{result: result}, err
}
