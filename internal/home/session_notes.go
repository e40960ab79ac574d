package home

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"
)

// maxNoteBytes is the most that is read of a note.
const maxNoteBytes = 1 << 20

// A SessionNote is the path of a small file about a host's session. It lies beside the
// session's marker, and is removed as that is.
type SessionNote string

// SessionNote returns a session's note of some kind, which may not exist yet.
func (f Folder) SessionNote(id, kind string) SessionNote {
	return SessionNote(f.sessionMarker(id) + "." + kind)
}

// Exists reports whether the note has been written.
func (n SessionNote) Exists() bool {
	_, err := os.Stat(string(n))
	return !errors.Is(err, fs.ErrNotExist)
}

// Read returns the note's text.
func (n SessionNote) Read() ([]byte, error) { return readNote(string(n)) }

func readNote(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxNoteBytes+1))
	if len(text) > maxNoteBytes {
		return nil, errors.New("the note is larger than the limit of 1 MiB")
	}
	return text, err
}

// Append adds text in one write, so that hooks can run side by side. It returns the new size.
func (n SessionNote) Append(text []byte) (size int64, err error) {
	if err := os.MkdirAll(filepath.Dir(string(n)), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(string(n), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	if _, err = file.Write(text); err == nil {
		size, err = file.Seek(0, io.SeekEnd)
	}
	return size, errors.Join(err, file.Close())
}

// Replace changes the whole text at once.
func (n SessionNote) Replace(text []byte) error {
	if err := os.MkdirAll(filepath.Dir(string(n)), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(string(n), bytes.NewReader(text))
}

// Take removes the note, and returns its text unless it is too old. Of several takers, one gets it.
func (n SessionNote) Take(maxAge time.Duration) []byte {
	info, err := os.Stat(string(n))
	if err != nil {
		return nil
	}
	text, _ := n.Read()
	if os.Remove(string(n)) != nil || time.Since(info.ModTime()) >= maxAge {
		return nil
	}
	return text
}
