package settings

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
)

const (
	maxFileBytes      = 1 << 20
	maxCachedAccounts = 10_000
)

// A File is a config.yaml that is read again on every call, and parsed again
// when it has changed. It is safe for concurrent use.
type File struct {
	Path string

	mu     sync.Mutex
	text   []byte
	parsed map[string]*Settings
}

// For returns the settings in force for an account. The same pointer comes back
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

func (f *File) read() ([]byte, error) {
	file, err := os.Open(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(text) > maxFileBytes {
		return nil, errors.New("it is larger than the limit of 1 MiB")
	}
	return text, err
}
