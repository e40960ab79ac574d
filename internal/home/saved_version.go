package home

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"time"
)

// missing is the stamp of a file that is not there.
const missing = "missing"

// coarsestTick is the step of modification times on FAT, the coarsest file system in use.
const coarsestTick = 2 * time.Second

// A version is what one look at a SavedFile found.
type version struct {
	text []byte
	// stamp differs between versions, even when their times do not.
	stamp string
	// age is how long the file system vouches that it has been so. It is negative for a time in the future.
	age time.Duration
	// isStream is set for a pipe or a device, which cannot be read twice.
	isStream bool
}

func look(path string, maxBytes int64) (version, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return version{stamp: missing, age: missingFor(path)}, nil
	} else if err != nil {
		return version{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return version{}, err
	} else if int64(len(text)) > maxBytes {
		return version{}, ErrTooLarge
	}
	// The time is taken last, so that it shows a write made during the read.
	info, err := file.Stat()
	if err != nil {
		return version{}, err
	}
	stamp := fmt.Sprintf("%d %d %08x", info.ModTime().UnixNano(), len(text), crc32.ChecksumIEEE(text))
	v := version{text: text, stamp: stamp, isStream: !info.Mode().IsRegular()}
	if info.Size() == int64(len(text)) {
		v.age = ageOf(info)
	}
	return v, nil
}

// missingFor goes by the folder, whose time changes when a file leaves it.
func missingFor(path string) time.Duration {
	if _, err := os.Lstat(path); err == nil {
		return 0 // It is back, or is a link into another folder.
	}
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return math.MaxInt64
	}
	return ageOf(folder)
}

func ageOf(info fs.FileInfo) time.Duration {
	changed := info.ModTime()
	if changed.Nanosecond() == 0 {
		changed = changed.Add(coarsestTick)
	}
	return time.Since(changed)
}
