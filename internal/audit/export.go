package audit

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"attest/internal/ledger"
)

// An export is the OpeningLine, an EntryLine for each entry, and the ClosingLine.
const (
	OpeningLine = openingStart + `1}`

	openingStart = `{"attest_export":`
	entryStart   = `{"hash":"`
	entryMiddle  = `","entry":`
	closingStart = `{"entries":`
)

// The limits of an export. A fill takes under 1 KiB, and one that walks a whole
// order book under 100 KiB.
const (
	MaxExportBytes int64 = 8 << 30
	maxLineBytes         = 1 << 20
)

// EntryLine wraps an entry's text, byte for byte, with its hash.
func EntryLine(hash, text string) string { return entryStart + hash + entryMiddle + text + "}" }

// ClosingLine ends an export, so that one which was cut short shows it.
func ClosingLine(entries int64, head string) string {
	return fmt.Sprintf(`%s%d,"head":"%s"}`, closingStart, entries, head)
}

// A BadLine is why an export is refused.
type BadLine struct {
	Line   int64
	Reason string
	// Newer is set if the line may be sound, but only a newer attest can tell.
	Newer bool
}

func (e *BadLine) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// ReadExport audits an export, and passes each entry to use once it has been
// found sound. The export as a whole is sound only if the error is nil.
func ReadExport(file io.Reader, use func(ledger.Entry) error) (Fold, error) {
	limited := &io.LimitedReader{R: file, N: MaxExportBytes + 1}
	lines := bufio.NewScanner(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	r := exportReader{use: use}
	// After a failed read the last line is cut short, through no fault of the export.
	for lines.Scan() && lines.Err() == nil {
		r.line++
		if limited.N == 0 {
			return r.Fold, r.refuse("the file is larger than the limit of %d GiB", MaxExportBytes>>30)
		}
		if err := r.read(bytes.TrimSpace(lines.Bytes())); err != nil {
			return r.Fold, err
		}
	}
	r.line++
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return r.Fold, r.refuse("it is longer than the limit of %d MiB, which no entry reaches", maxLineBytes>>20)
	case err != nil:
		return r.Fold, err
	case !r.opened:
		return r.Fold, r.refuse("the file is empty")
	case !r.closed:
		return r.Fold, r.refuse("the closing line is missing, so the export was cut short after entry %d", r.Entries)
	}
	return r.Fold, nil
}

type exportReader struct {
	Fold
	use            func(ledger.Entry) error
	line           int64
	opened, closed bool
}

func (r *exportReader) refuse(format string, args ...any) error {
	return &BadLine{Line: r.line, Reason: fmt.Sprintf(format, args...)}
}

func (r *exportReader) read(line []byte) error {
	switch {
	case len(line) == 0:
		return nil
	case !r.opened:
		r.opened = true
		return r.readOpening(string(line))
	case r.closed:
		return r.refuse("it follows the closing line, and a file holds one export")
	case bytes.HasPrefix(line, []byte(closingStart)):
		r.closed = true
		if r.Entries == 0 || string(line) != ClosingLine(r.Entries, r.Head) {
			return r.refuse("the closing line is %.120s but the entries above it give %s",
				line, ClosingLine(r.Entries, r.Head))
		}
		return nil
	}
	return r.readEntry(line)
}

func (r *exportReader) readOpening(line string) error {
	switch {
	case line == OpeningLine:
		return nil
	case line == "{" || strings.ReplaceAll(line, " ", "") == OpeningLine:
		return r.refuse("this JSON was reformatted, and the hashes cover an export's exact bytes")
	case strings.HasPrefix(line, openingStart):
		reason := fmt.Sprintf("it is %.40s, and this version of attest reads only %s, alone on its line",
			line, OpeningLine)
		return &BadLine{Line: r.line, Reason: reason, Newer: !strings.HasPrefix(line, OpeningLine)}
	case strings.Contains(line, "order_id") && !strings.HasPrefix(line, "{"):
		return r.refuse("this is a CSV export, which lists the fills and cannot restore an account")
	}
	return r.refuse("this is not a journal export, which starts with the line %s", OpeningLine)
}

func (r *exportReader) readEntry(line []byte) error {
	rest, starts := bytes.CutPrefix(line, []byte(entryStart))
	hash, rest, _ := bytes.Cut(rest, []byte(entryMiddle))
	text, ends := bytes.CutSuffix(rest, []byte("}"))
	if !starts || !ends || len(hash) != 2*sha256.Size {
		return r.refuse("entry %d is cut short, or is not in the form that attest wrote", r.Entries+1)
	}
	entry, err := ledger.ParseEntry(text, string(hash))
	if problem := r.add(entry, err); problem != nil {
		return &BadLine{Line: r.line, Reason: problem.String(), Newer: problem.newer}
	}
	err = r.use(entry)
	if errors.Is(err, ledger.ErrClientIDReused) {
		return r.refuse("entry %d: %v", entry.Seq, err)
	}
	return err
}
