package home

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

const firstHalf, secondHalf = "fee_bps: 1\n", "max_order_notional: 50\n"

// An owner saves a file inside a synctest bubble. It dates each step by the bubble's clock, as a file system would.
type owner struct {
	t      *testing.T
	folder Folder
	date   func(now time.Time) time.Time
}

func exactly(now time.Time) time.Time { return now.Add(-time.Nanosecond) }

var fileSystems = map[string]func(time.Time) time.Time{
	"exact times":     exactly,
	"coarse times":    func(now time.Time) time.Time { return now.Truncate(2 * time.Second) },
	"a clock ahead":   func(now time.Time) time.Time { return now.Add(time.Hour) },
	"one future time": func(time.Time) time.Time { return time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC) },
}

// onEachFileSystem starts a scenario with a whole file that was read a while ago.
func onEachFileSystem(t *testing.T, scenario func(owner)) {
	for name, date := range fileSystems {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				o := owner{t, Folder(t.TempDir()), date}
				o.write(firstHalf + secondHalf)
				o.expect(firstHalf+secondHalf, nil)
				time.Sleep(time.Minute + time.Second)
				scenario(o)
			})
		})
	}
}

func (o owner) write(text string) {
	must(o.t, os.WriteFile(o.folder.Config(), []byte(text), 0o600))
	o.touch(o.folder.Config())
}

func (o owner) rename(from, to string) {
	must(o.t, os.Rename(o.folder.Config()+from, o.folder.Config()+to))
	o.touch(string(o.folder))
}

func (o owner) touch(path string) { must(o.t, os.Chtimes(path, time.Time{}, o.date(time.Now()))) }

// expect reads the file as a new process would.
func (o owner) expect(want string, wantErr error) {
	o.t.Helper()
	file := SavedFile{Path: o.folder.Config(), MaxBytes: 100, NotePath: o.folder.ConfigNote()}
	if got, err := file.Read(); string(got) != want || !errors.Is(err, wantErr) {
		o.t.Errorf("got %q (%v), want %q (%v)", got, err, want, wantErr)
	}
}

// expectAtOnce fails if the read sleeps at all.
func (o owner) expectAtOnce(want string, wantErr error) {
	o.t.Helper()
	done := make(chan struct{}, 1)
	go func() {
		o.expect(want, wantErr)
		done <- struct{}{}
	}()
	if synctest.Wait(); len(done) == 0 {
		o.t.Errorf("the read of %q waits", want)
	}
	<-done
}

func TestASaveInProgressIsWaitedOut(t *testing.T) {
	const whole = firstHalf + secondHalf
	finish := func(o owner) { o.write(whole) }
	for name, save := range map[string]struct {
		begin func(owner)
		pause time.Duration
		end   func(owner)
	}{
		"truncated":    {func(o owner) { o.write("") }, 1900 * time.Millisecond, finish},
		"in pieces":    {func(o owner) { o.write(firstHalf) }, 185 * time.Millisecond, finish},
		"created anew": {func(o owner) { o.rename("", "~") }, 1900 * time.Millisecond, finish},
		"renamed away and back": {
			func(o owner) { o.rename("", "~") }, 1900 * time.Millisecond, func(o owner) { o.rename("~", "") },
		},
		"truncated and not yet dated": {func(o owner) {
			o.write("")
			must(o.t, os.Chtimes(o.folder.Config(), time.Time{}, time.Now().Add(-time.Hour)))
		}, 185 * time.Millisecond, finish},
		"missing before it was ever read": {func(o owner) {
			must(o.t, os.Remove(o.folder.ConfigNote()))
			o.rename("", "~")
		}, 185 * time.Millisecond, finish},
	} {
		t.Run(name, func(t *testing.T) {
			onEachFileSystem(t, func(o owner) {
				save.begin(o)
				time.AfterFunc(save.pause+time.Millisecond, func() { save.end(o) })
				o.expect(whole, nil)
			})
		})
	}
}

func TestAWriterThatHoldsTheFileOpenGetsLonger(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file is open for writing")
	}
	onEachFileSystem(t, func(o owner) {
		o.write(firstHalf)
		file, err := os.OpenFile(o.folder.Config(), os.O_WRONLY|os.O_APPEND, 0)
		must(o.t, err)
		defer file.Close() // A writer that never closes it must not block calls.
		time.AfterFunc(1501*time.Millisecond, func() { o.write(firstHalf + secondHalf) })
		o.expect(firstHalf+secondHalf, nil)
	})
}

func TestALinkWhoseTargetIsBrieflyMissing(t *testing.T) {
	onEachFileSystem(t, func(o owner) {
		target := Folder(o.t.TempDir()).Config()
		o.rename("", "~")
		must(o.t, os.Symlink(target, o.folder.Config()))
		must(o.t, os.Chtimes(string(o.folder), time.Time{}, time.Now().Add(-time.Hour)))
		time.AfterFunc(1001*time.Millisecond, func() { must(o.t, os.Rename(o.folder.Config()+"~", target)) })
		o.expect(firstHalf+secondHalf, nil)
	})
}

func TestAFinishedChangeAppliesAndThenCostsNoWait(t *testing.T) {
	onEachFileSystem(t, func(o owner) {
		o.expectAtOnce(firstHalf+secondHalf, nil)
		for _, text := range []string{"fee_bps: 2", "fee_bps: 3", ""} {
			o.write(text)
			o.expect(text, nil)
			o.expectAtOnce(text, nil)
		}
		o.rename("", "~")
		o.expect("", fs.ErrNotExist)
		o.touch(string(o.folder)) // Each command does, by opening the ledger.
		o.expectAtOnce("", fs.ErrNotExist)
	})
}

func TestAFileThatNeverStandsStillIsRefused(t *testing.T) {
	onEachFileSystem(t, func(o owner) {
		for n := range 50 {
			time.AfterFunc(time.Duration(n)*101*time.Millisecond, func() { o.write(strconv.Itoa(n)) })
		}
		synctest.Wait()
		o.expect("", ErrBeingSaved)
		o.expect("49", nil)
	})
}
