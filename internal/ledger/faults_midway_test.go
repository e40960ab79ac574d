package ledger_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"modernc.org/sqlite/vfs"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/test/testkit/journals"
)

var faultRounds = flag.Uint64("fault-rounds", 1, "how often an upgrade, a settling or a trial is done under faults")

// A worker does a job in a sandbox, on whichever ledger it is given.
type worker struct {
	*sandbox.Script
	job
	t *testing.T
	// start is the ledger's file before the job, or nil if there was none.
	start []byte
	// before and after are the journals of an undisturbed run, which made allSteps.
	before, after journals.Journals
	allSteps      int
	// syncsFail is set on a disk where a commit can be written and not confirmed. A read does not sync, so it may
	// show a settling that a power cut then undoes. There, only the answer to an order acknowledges anything.
	syncsFail bool

	tally
}

// A tally is what someone outside the ledger has seen of a run.
type tally struct {
	// acknowledged holds the length of each account's journal at the last answer.
	acknowledged map[string]int
	// steps counts the calls of a trial's agent.
	steps int
}

// forEachJob does each job once undisturbed, and then passes it to a test.
func forEachJob(t *testing.T, test func(*worker)) {
	for _, j := range jobs {
		t.Run(j.name, func(t *testing.T) {
			t.Parallel()
			err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
				w := &worker{Script: s, job: j, t: t}
				w.runUndisturbed()
				test(w)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func (w *worker) must(err error) {
	if w.t.Helper(); err != nil {
		w.t.Fatal(err)
	}
}

func (w *worker) runUndisturbed() {
	w.prepare(w.Script)
	w.must(w.Restart())
	var err error
	if w.start, err = os.ReadFile(w.Home.Ledger()); !errors.Is(err, fs.ErrNotExist) {
		w.must(err)
	}
	w.before = journals.Verified(w.t, w.Home.Ledger())
	w.must(w.do(w))
	w.must(w.Restart())
	w.after, w.allSteps = journals.Verified(w.t, w.Home.Ledger()), w.steps
	for kind, want := range w.entries {
		if w.after.Count(kind) != want {
			w.t.Fatalf("want %d of the kind %s in %v", want, kind, w.after)
		}
	}
}

const filled = `"status":"filled"`

// call fails unless its answer has some words and no warning of the disk.
func (w *worker) call(name, operation string, args api.Args, want string) error {
	answer, err := w.Call(w.Context, api.Request{Account: name, Session: "script"}.With(operation, args))
	if err != nil {
		return err
	}
	if !strings.Contains(string(answer), want) || strings.Contains(string(answer), "cannot be written") {
		return fmt.Errorf("%s answered %s", operation, answer)
	}
	if w.syncsFail && want != filled {
		return nil
	}
	return w.noteLengths()
}

// noteLengths takes an answer to acknowledge every entry so far.
func (w *worker) noteLengths() error {
	books, err := w.Service.Ledger(w.Context)
	if err != nil {
		return err
	}
	accounts, err := books.Accounts(w.Context)
	w.acknowledged = map[string]int{}
	for _, a := range accounts {
		w.acknowledged[a.Name] = int(a.State.Seq)
	}
	return err
}

// An aftermath is the file that a power cut left, and what had been seen by then.
type aftermath struct {
	path string
	tally
}

// check fails unless the file is sound, and on the way of an undisturbed run with nothing acknowledged lost.
// It reports whether the journals are between the job's start and its end.
func (w *worker) check(cut aftermath) (isMidway bool) {
	w.t.Helper()
	left := journals.Verified(w.t, cut.path)
	if !w.before.LeadsTo(left) || !left.LeadsTo(w.after) {
		w.t.Fatalf("%v\nis not on the way to\n%v", left, w.after)
	}
	for name, length := range cut.acknowledged {
		if len(left[name]) < length {
			w.t.Fatalf("%d entries of %s were acknowledged, and these are left: %v", length, name, left[name])
		}
	}
	return !left.Equal(w.before) && !left.Equal(w.after)
}

// expectFinished fails unless a file has the books of an undisturbed run. Each fault may have cost a trial one step.
func (w *worker) expectFinished(path string, faults int) {
	w.t.Helper()
	if got := journals.Verified(w.t, path); !got.Equal(w.after) || w.steps > w.allSteps+faults {
		w.t.Fatalf("%d faults and %d steps left\n%v\nand not\n%v", faults, w.steps, got, w.after)
	}
}

// finishOn does the job on a ledger that has just been opened, and closes that.
func (w *worker) finishOn(books *ledger.Ledger, err error) {
	w.t.Helper()
	w.must(err)
	w.Service.Adopt(books)
	w.must(errors.Join(w.do(w), w.Restart()))
}

func TestAPowerCutInAnUpgradeASettlingOrATrialChangesNoOutcome(t *testing.T) {
	forEachJob(t, func(w *worker) {
		total, midway := 0, 0
		for seed := range *faultRounds {
			for _, cut := range w.cutAtEverySync(rand.New(rand.NewPCG(seed, 0))) {
				if total++; w.check(cut) {
					midway++
				}
				w.tally = cut.tally
				w.finishOn(ledger.OpenSQLite(w.Context, cut.path, w.Now))
				w.expectFinished(cut.path, 1)
			}
		}
		if w.t.Logf("%d cuts, of which %d left the journals midway", total, midway); midway == 0 {
			w.t.Error("no cut came inside the work")
		}
	})
}

// cutAtEverySync does the job, and returns what a power cut would have left during each sync and at the end.
func (w *worker) cutAtEverySync(luck *rand.Rand) (cuts []aftermath) {
	disk := ledger.NewDisk(w.t, w.start)
	disk.Before = func(operation string) error {
		if operation == "sync" {
			cuts = append(cuts, aftermath{disk.CutPower(w.t, luck), w.tally})
		}
		return nil
	}
	w.tally = tally{}
	w.finishOn(disk.OpenLedger(w.Context, w.Now))
	return append(cuts, aftermath{disk.CutPower(w.t, nil), w.tally})
}

func TestAFailingDiskInAnUpgradeASettlingOrATrialChangesNoOutcome(t *testing.T) {
	forEachJob(t, func(w *worker) {
		for name, fault := range diskFaults {
			total, midway := 0, 0
			// A round may be lucky, so there are as many more as it takes to strike inside the work.
			for seed := uint64(0); seed < *faultRounds || midway == 0; seed++ {
				if seed > *faultRounds+20 {
					w.t.Fatalf("%s: no fault came inside the work", name)
				}
				faults, inside := w.workThrough(fault, rand.New(rand.NewPCG(seed, 0)))
				total, midway = total+faults, midway+inside
			}
			w.t.Logf("%s: %d faults, of which %d left the journals midway", name, total, midway)
		}
	})
}

// workThrough tries the job on a failing disk until it is done. It counts the attempts that failed,
// and those of them after which the journals were between the job's start and its end.
func (w *worker) workThrough(fault diskFault, luck *rand.Rand) (faults, midway int) {
	disk, struck := ledger.NewDisk(w.t, w.start), false
	disk.Before = func(operation string) error {
		// Faults grow rarer, so that the longest transaction gets through. A full disk stays so until it is freed.
		staysFull := struck && errors.Is(fault.err, vfs.ErrFull)
		if operation == fault.operation && (staysFull || luck.IntN(1+fault.oneIn*(faults+4)/12) == 0) {
			struck = true
			return fault.err
		}
		return nil
	}
	w.tally, w.syncsFail = tally{}, fault.operation == "sync"
	for isOpen := false; ; faults++ {
		var err error
		if struck = false; !isOpen {
			var books *ledger.Ledger
			if books, err = disk.OpenLedger(w.Context, w.Now); err == nil {
				w.Service.Adopt(books)
				isOpen = true
			}
		}
		if err == nil {
			err = w.do(w)
		}
		if err == nil {
			break
		}
		isHelpful := strings.Contains(err.Error(), fault.remedy) || strings.Contains(err.Error(), "outcome_unknown")
		if !struck || !isHelpful {
			w.t.Fatalf("after %d faults: %v", faults, err)
		}
		if w.check(aftermath{disk.CutPower(w.t, luck), w.tally}) {
			midway++
		}
		// A command ends at a fault, and a server goes on.
		if luck.IntN(2) == 0 {
			_, isOpen = w.Restart(), false // Closing may meet a fault too.
		}
	}
	// What is lost here, as syncsFail allows, must come out the same when it is settled again.
	cut := aftermath{disk.CutPower(w.t, nil), w.tally}
	_ = w.Restart() // Closing may meet a fault too.
	w.check(cut)
	w.finishOn(ledger.OpenSQLite(w.Context, cut.path, w.Now))
	w.expectFinished(cut.path, faults)
	return faults, midway
}
