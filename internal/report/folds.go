package report

import (
	"slices"
	"sync"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
)

// foldsBudget bounds the bytes that Folds holds, as size estimates them.
const foldsBudget = 64 << 20

// Folds keeps the latest reports' work as far as it is final. It holds no answers.
// The zero value is ready, and safe for concurrent use.
type Folds struct {
	mu sync.Mutex
	// kept has the one used last at its end.
	kept []fold
	size int
}

// A fold is what one walk leaves for the next. What it points to is never changed.
type fold struct {
	foldKey
	// before is the journal up to the period's start, which any later period can start from. It may be nil.
	before *books

	shape shape
	// final is the walk's last point whose prices were all final, or nil. to is where its period ended.
	final  *progress
	to     time.Time
	series map[account.Symbol]*series
	// expires is set if final rests on doubtful candles.
	expires time.Time
	// leadIns hold the coins' returns from before the account held them.
	leadIns map[leadIn][]float64
	// actions are the splits and dividends that all this rests on, up to actionsUntil.
	actions      map[account.Symbol]actions
	actionsUntil time.Time
}

type foldKey struct {
	ledger  *ledger.Ledger
	account string
	from    time.Time
	// run is set if the period is a whole run.
	run int
	// until is set if the period ends before now.
	until time.Time
}

// A shape is what two walks must have in common, besides their key, for one to go on from the other.
type shape struct {
	grid                  grid
	slotWidth, curveWidth time.Duration
	// origin is that of the benchmark, which is the only coin to be priced before its first fill.
	origin Origin
}

// Forget drops what is kept of an account.
func (f *Folds) Forget(store *ledger.Ledger, name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.drop(func(k fold) bool { return k.ledger == store && k.account == name })
}

// get returns a period's fold, and the furthest books of its account from before the period.
func (f *Folds) get(key foldKey) (found fold, before *books) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, k := range f.kept {
		if k.foldKey == key {
			found = k
		}
		precedes := k.ledger == key.ledger && k.account == key.account && !k.from.After(key.from)
		if precedes && k.before != nil && (before == nil || k.before.state.Seq >= before.state.Seq) {
			before = k.before
		}
	}
	return found, before
}

func (f *Folds) put(latest fold) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.drop(func(k fold) bool { return k.foldKey == latest.foldKey })
	f.kept, f.size = append(f.kept, latest), f.size+latest.size()
	f.drop(func(fold) bool { return f.size > foldsBudget })
}

// drop removes folds, and looks at the oldest first.
func (f *Folds) drop(unwanted func(fold) bool) {
	f.kept = slices.DeleteFunc(f.kept, func(k fold) bool {
		drops := unwanted(k)
		if drops {
			f.size -= k.size()
		}
		return drops
	})
}

// size estimates a fold's bytes, generously.
func (k fold) size() int {
	const curve, orderOrCoin, float = 256 << 10, 1 << 10, 8
	size := curve
	if k.before != nil {
		size += orderOrCoin * (len(k.before.state.Open) + len(k.before.pins))
	}
	if k.final != nil {
		// A track has an exposure and a return for each slot.
		size += orderOrCoin*(len(k.final.state.Open)+len(k.final.pins)) +
			3*float*len(k.final.sampler.ends) + len(k.final.sampler.tracks)*(orderOrCoin+2*float*k.final.sampler.slots)
	}
	for _, moves := range k.leadIns {
		size += float * len(moves)
	}
	return size
}
