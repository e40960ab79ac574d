package home

import (
	"errors"
	"io/fs"
	"os"
	"sync/atomic"
	"time"
)

const (
	// shortPause is the longest pause inside a save that is always waited out.
	shortPause = 200 * time.Millisecond
	// longPause is the same for a file that shows signs of an unfinished save.
	longPause = 2 * time.Second
	// longestSave leaves a call that reads the settings three times inside its host's deadline.
	longestSave  = 4 * time.Second
	lookInterval = 10 * time.Millisecond
)

// The errors of SavedFile.Read, besides those of the file system.
var (
	ErrBeingSaved = errors.New("it is being saved, and was still changing after 4 s")
	ErrTooLarge   = errors.New("it is larger than its limit")
)

// A SavedFile is a file that the owner may be saving at any moment. Few programs do that in one
// step, and half a file often parses, so a new version counts only once it has stood still.
// It is safe for concurrent use.
type SavedFile struct {
	Path     string
	MaxBytes int64
	// NotePath, if set, is where processes tell each other which version last stood still.
	NotePath string

	// unwritten stands in for a note that could not be written.
	unwritten atomic.Pointer[string]
}

// Read returns the file's text, after waiting for a save in progress to end.
func (f *SavedFile) Read() ([]byte, error) {
	var watched string
	var watchedSince time.Time
	for began := time.Now(); time.Since(began) < longestSave; time.Sleep(lookInterval) {
		now, err := look(f.Path, f.MaxBytes)
		if err != nil {
			return nil, err
		}
		if now.stamp != watched {
			watched, watchedSince = now.stamp, time.Now()
		}
		noted, hasNote := f.note()
		if now.stamp != noted {
			if !now.isStream && !f.hasStoodStill(now, time.Since(watchedSince), hasNote) {
				continue
			}
			f.writeNote(now.stamp)
		}
		if now.stamp == missing {
			return nil, fs.ErrNotExist
		}
		return now.text, nil
	}
	return nil, ErrBeingSaved
}

func (f *SavedFile) hasStoodStill(v version, watchedFor time.Duration, wasThere bool) bool {
	stillFor := max(v.age, watchedFor)
	switch {
	case v.stamp == missing:
		// Most homes never have the file, and their first call should not be slow.
		return stillFor >= longPause || stillFor >= shortPause && !wasThere
	case len(v.text) == 0:
		// A file that is being truncated is empty a moment before its time changes.
		return stillFor >= longPause && watchedFor >= shortPause
	}
	return stillFor >= longPause || stillFor >= shortPause && !isOpenForWriting(f.Path)
}

// note returns the stamp of the version that last stood still. A torn note matches none, and so costs only a wait.
func (f *SavedFile) note() (stamp string, exists bool) {
	if unwritten := f.unwritten.Load(); unwritten != nil {
		return *unwritten, true
	}
	text, err := readNote(f.NotePath)
	return string(text), err == nil
}

func (f *SavedFile) writeNote(stamp string) {
	if os.WriteFile(f.NotePath, []byte(stamp), 0o600) == nil {
		f.unwritten.Store(nil)
	} else {
		f.unwritten.Store(&stamp)
	}
}
