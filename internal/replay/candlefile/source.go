package candlefile

import (
	"archive/zip"
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

// A source is a plain or gzipped file, or the one file in a zip. It can be read more than once.
type source struct {
	file    *os.File
	zipped  *zip.File
	gzipped bool
	// size is that of the file or, in a zip, of its content.
	size int64
	// unit is what a place in the content is called. JSON has all its candles on one line.
	unit string
}

func openSource(name string) (*source, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, unreadable(err)
	}
	if !info.Mode().IsRegular() {
		return nil, refuse(0, "this is a folder or a pipe. Name a file")
	}
	if info.Size() > maxBytes {
		return nil, tooLarge()
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, unreadable(err)
	}
	s := &source{file: file, size: info.Size(), unit: "line"}
	var magic [4]byte
	_, _ = file.ReadAt(magic[:], 0) // A file that is too short, or cannot be read, is refused as text.
	switch string(magic[:]) {
	case "PK\x03\x04":
		err = s.enterZip()
	case "ARRO", "PAR1":
		err = refuse(0, "this is a Feather or Parquet file. Save it as CSV or, from Freqtrade, as JSON")
	default:
		s.gzipped = string(magic[:2]) == "\x1f\x8b"
	}
	if err != nil {
		s.close()
		return nil, err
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
		return refuse(0, "the zip holds %d files, not one. Unpack it, and name each file", len(files))
	}
	unpacked := files[0].UncompressedSize64
	if unpacked > maxBytes {
		return tooLarge()
	}
	if int64(unpacked) > maxPacking*s.size {
		return tooPacked()
	}
	s.zipped, s.size = files[0], int64(unpacked)
	return nil
}

// fromStart returns the content. None of the readers holds anything to release.
// Progress, which may be nil, is told how much of the size has been read.
func (s *source) fromStart(progress func(done int64)) (content io.Reader, err error) {
	content = io.NewSectionReader(s.file, 0, s.size)
	if s.zipped != nil {
		if content, err = s.zipped.Open(); err != nil {
			return nil, err
		}
	}
	content = bufio.NewReaderSize(&meter{Reader: content, report: progress}, 64<<10)
	if !s.gzipped {
		return content, nil
	}
	// Unlike a zip, gzip does not say beforehand how much it holds.
	unpacked := &limited{left: maxPacking * s.size, past: tooPacked()}
	if unpacked.left > maxBytes {
		unpacked.left, unpacked.past = maxBytes, tooLarge()
	}
	unpacked.Reader, err = gzip.NewReader(content)
	return unpacked, err
}

func (s *source) close() { _ = s.file.Close() } // It was only read.

func tooLarge() error {
	return refuse(0, "the file is larger than the limit of %d GiB. "+
		"Cut it to the period that you need, or split it", maxBytes>>30)
}

func tooPacked() error {
	return refuse(0, "the file unpacks to over %d times its size, which is the limit. "+
		"If that is right, unpack it first", maxPacking)
}

func unreadable(err error) error {
	if errors.As(err, new(*Error)) {
		return err
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return refuse(0, "cannot read the file (%v). Check its name and permissions", failure.Err)
	}
	return refuse(0, "cannot read the file (%v). It may be damaged or incomplete: download it again", err)
}

// A meter counts the bytes read through it.
type meter struct {
	io.Reader
	done   int64
	report func(done int64)
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.done += int64(n)
	if m.report != nil {
		m.report(m.done)
	}
	return n, err
}

// A limited reader fails once too much has been read through it.
type limited struct {
	io.Reader
	left int64
	past error
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, l.past
	}
	return n, err
}

var errLongRow = errors.New("the row is too long")

// A rowGuard keeps a decoder from holding a row of any length in memory.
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
