package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
)

const maxDifferences = 5

// compareHead finds a journal that does not end where its account says.
func (f Fold) compareHead(cached ledger.Cached) *Problem {
	var state struct{ Seq int64 }
	switch err := json.Unmarshal(cached.State, &state); {
	case f.Entries == 0:
		return problemf(Journal, 1, "it is missing, as is the whole journal")
	case cached.Head == f.Head || cached.State == nil:
		return nil
	case err == nil && state.Seq > f.Entries:
		return problemf(Journal, f.Entries+1, "it is missing: the journal ends at entry %d, "+
			"but the balances are those of entry %d", f.Entries, state.Seq)
	case err == nil && state.Seq < f.Entries && state.Seq > 0:
		return problemf(Journal, state.Seq+1, "it lies beyond the head: "+
			"the balances are those of entry %d, but the journal runs to entry %d", state.Seq, f.Entries)
	}
	return problemf(Journal, f.Entries, "the head is recorded as %.64q but this last entry hashes to %q",
		cached.Head, f.Head)
}

// compareBalances compares the cached state with the one that the journal folds to.
func (f Fold) compareBalances(cached ledger.Cached) *Problem {
	if cached.State == nil {
		return problemf(Balances, f.Entries, "they are missing")
	}
	state, version, err := ledger.ParseState(cached.State)
	if errors.Is(err, account.ErrNewer) {
		return problemf(Balances, f.Entries, "%v", err)
	}
	if err = errors.Join(err, json.Unmarshal(cached.Notes, new(ledger.Notes))); err != nil {
		return problemf(Balances, f.Entries, "they cannot be read (%.200v), and the journal gives cash of %s",
			err, f.State.Cash)
	}
	if found := differences(state, f.State.AsOfVersion(version)); found != "" {
		return problemf(Balances, f.Entries, "%s", found)
	}
	if !cached.HeadTime.Equal(f.HeadTime.Truncate(time.Millisecond)) {
		return problemf(Balances, f.Entries, "their time is recorded as %s but the journal gives %s",
			cached.HeadTime.Format(time.RFC3339Nano), f.HeadTime.Format(time.RFC3339Nano))
	}
	return nil
}

// differences names the first few figures in which two values differ, each with
// both readings. It is empty if they agree.
func differences(recorded, expected any) string {
	a, b := figures(recorded), figures(expected)
	paths := slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
	slices.Sort(paths)
	var found []string
	for _, path := range slices.Compact(paths) {
		if a[path] != b[path] && len(found) < maxDifferences {
			found = append(found, fmt.Sprintf("%.100s is recorded as %.200s but the journal gives %.200s",
				path, cmp.Or(a[path], "nothing"), cmp.Or(b[path], "nothing")))
		}
	}
	return strings.Join(found, "; ")
}

// figures flattens a value's JSON to paths such as positions.BTCUSDT.cost.
func figures(value any) map[string]string {
	text, _ := json.Marshal(value) // The value was itself read from JSON or SQL.
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var tree any
	_ = decoder.Decode(&tree) // It was just encoded.

	flat := map[string]string{}
	var visit func(path string, node any)
	visit = func(path string, node any) {
		switch node := node.(type) {
		case map[string]any:
			for key, child := range node {
				visit(path+"."+key, child)
			}
		case []any:
			for i, child := range node {
				visit(path+"."+strconv.Itoa(i), child)
			}
		case nil:
			flat[strings.TrimPrefix(path, ".")] = "null"
		default:
			flat[strings.TrimPrefix(path, ".")] = fmt.Sprint(node)
		}
	}
	visit("", tree)
	return flat
}
