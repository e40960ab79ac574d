package candlefile

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

// A source is a plain file or the one file in a zip. It can be read twice.
type source struct {
	file   *os.File
	zipped *zip.File
	// size is that of the content, unpacked.
	size int64
}

func openSource(name string) (*source, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, unreadable(err)
	}
	if !info.Mode().IsRegular() {
		return nil, refuse(0, "this is a folder or a pipe. Name a CSV file, or a zip file that holds one")
	}
	if info.Size() > maxBytes {
		return nil, tooLarge()
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, unreadable(err)
	}
	s := &source{file: file, size: info.Size()}
	var magic [4]byte
	if _, err := file.ReadAt(magic[:], 0); err == nil && string(magic[:]) == "PK\x03\x04" {
		if err := s.enterZip(); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

// enterZip trusts the sizes that the archive declares, since reading past them
// is an error.
func (s *source) enterZip() error {
	archive, err := zip.NewReader(s.file, s.size)
	if err != nil {
		return unreadable(err)
	}
	var files []*zip.File
	for _, file := range archive.File {
		switch {
		case file.Name == "[Content_Types].xml" || file.Name == "mimetype":
			return refuse(0, "this is a spreadsheet's own format. Save the sheet as CSV")
		case !file.FileInfo().IsDir() && !strings.HasPrefix(path.Base(file.Name), "."):
			files = append(files, file)
		}
	}
	if len(files) != 1 {
		return refuse(0, "the zip holds %d files, not one. Unpack it, and name the files of candles", len(files))
	}
	unpacked := files[0].UncompressedSize64
	if unpacked > maxBytes {
		return tooLarge()
	}
	if int64(unpacked) > maxPacking*s.size {
		return refuse(0, "the zip unpacks to over %d times its size, which is the limit. "+
			"If it does hold candles, unpack it first", maxPacking)
	}
	s.zipped, s.size = files[0], int64(unpacked)
	return nil
}

// fromStart returns the content. Neither kind of reader holds anything to release.
func (s *source) fromStart() (io.Reader, error) {
	if s.zipped != nil {
		return s.zipped.Open()
	}
	return io.NewSectionReader(s.file, 0, s.size), nil
}

func (s *source) close() { _ = s.file.Close() } // It was only read.

func tooLarge() error {
	return refuse(0, "the file is larger than the limit of %d GiB. "+
		"Cut it to the period that you need, or split it", maxBytes>>30)
}

func unreadable(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return refuse(0, "cannot read the file (%v). Check its name and permissions", failure.Err)
	}
	return refuse(0, "cannot read the file (%v). It may be damaged or incomplete: download it again", err)
}

// A meter counts the bytes read through it.
type meter struct {
	io.Reader
	done, total int64
	report      func(done, total int64)
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.done += int64(n)
	if m.report != nil {
		m.report(m.done, m.total)
	}
	return n, err
}

var errLongRow = errors.New("the row is too long")

// A rowGuard keeps encoding/csv from holding a row of any length in memory.
type rowGuard struct {
	io.Reader
	// taken is set to zero after each row.
	taken int
	// bareReturns is set if lines end as a Macintosh CSV ends them.
	bareReturns bool
}

func (g *rowGuard) Read(p []byte) (int, error) {
	if g.taken > maxRowBytes {
		return 0, errLongRow
	}
	n, err := g.Reader.Read(p)
	g.taken += n
	for i := 0; g.bareReturns && i < n; i++ {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
