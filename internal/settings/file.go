package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"attest/internal/home"
)

const (
	maxFileBytes      = 1 << 20
	maxCachedAccounts = 10_000
)

// A File is a config.yaml that is read again on every call, and parsed again
// when it has changed. It is safe for concurrent use.
type File struct {
	saved home.SavedFile

	mu     sync.Mutex
	text   []byte
	parsed map[string]*Settings
}

// NewFile returns the config.yaml of a home.
func NewFile(folder home.Folder) *File {
	return &File{saved: home.SavedFile{Path: folder.Config(), MaxBytes: maxFileBytes, NotePath: folder.ConfigNote()}}
}

// For returns the settings in force for an account, once any save has ended. The same pointer comes back
// for as long as the file stays the same.
func (f *File) For(accountName string) *Settings {
	text, err := f.read()
	if err != nil {
		s := Parse(nil, accountName)
		s.Broken = err
		return s
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.parsed == nil || !bytes.Equal(text, f.text) || len(f.parsed) > maxCachedAccounts {
		f.text, f.parsed = text, map[string]*Settings{}
	}
	if f.parsed[accountName] == nil {
		f.parsed[accountName] = Parse(text, accountName)
	}
	return f.parsed[accountName]
}

// Text returns the file as it stands. It is empty if there is none, or it cannot be read.
func (f *File) Text() string {
	text, _ := f.read()
	return string(text)
}

func (f *File) read() ([]byte, error) {
	text, err := f.saved.Read()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.Is(err, home.ErrTooLarge):
		return nil, errors.New("it is larger than the limit of 1 MiB")
	}
	return text, err
}

// BeingSaved reports whether the settings are Broken only because the file would not stand still.
// Not even the ledger that they name is known then.
func (s *Settings) BeingSaved() bool { return errors.Is(s.Broken, home.ErrBeingSaved) }

// TryAgain is the error of a command that has met settings which are BeingSaved.
func (s *Settings) TryAgain() error {
	return fmt.Errorf("config.yaml cannot be read (%w). Try again", s.Broken)
}
