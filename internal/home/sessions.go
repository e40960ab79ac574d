package home

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"
)

// sessionMemory is how long a session is known after it last used attest.
const sessionMemory = 90 * 24 * time.Hour

// NoteSession records that a host's session has used attest. The record is an
// empty file, so that a session which has not costs its host one look at the
// disk: no ledger and no network.
func (f Folder) NoteSession(id string) error {
	marker := f.sessionMarker(id)
	if now := time.Now(); os.Chtimes(marker, now, now) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(marker), 0o700); err != nil {
		return err
	}
	forgetOldSessions(filepath.Dir(marker))
	return os.WriteFile(marker, nil, 0o600)
}

// KnowsSession reports whether a host's session has used attest.
func (f Folder) KnowsSession(id string) bool {
	info, err := os.Stat(f.sessionMarker(id))
	return err == nil && time.Since(info.ModTime()) < sessionMemory
}

func (f Folder) sessionMarker(id string) string {
	sum := sha256.Sum256([]byte(id))
	return filepath.Join(string(f), "sessions", hex.EncodeToString(sum[:16]))
}

// forgetOldSessions leaves what it cannot remove for the next new session.
func forgetOldSessions(folder string) {
	markers, _ := os.ReadDir(folder)
	for _, marker := range markers {
		if info, err := marker.Info(); err == nil && time.Since(info.ModTime()) >= sessionMemory {
			_ = os.Remove(filepath.Join(folder, marker.Name()))
		}
	}
}
