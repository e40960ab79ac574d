package mcpserver

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
)

// ErrLongLine comes with the start of a line that is above its limit.
var ErrLongLine = errors.New("the line is too long")

// Lines yields the lines of an input, without their line breaks. Unlike bufio.Scanner it goes on
// after one of more than maxBytes. Any error but ErrLongLine is the last thing yielded.
func Lines(input io.Reader, maxBytes int) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader := bufio.NewReaderSize(input, 64<<10)
		for {
			line, err := readLine(reader, maxBytes+len("\r"))
			var problem error
			if line = bytes.TrimSuffix(line, []byte("\r")); len(line) > maxBytes {
				problem = ErrLongLine
			}
			if len(line) > 0 && !yield(line, problem) || errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// readLine reads a whole line, and stops keeping it once it is above maxBytes.
func readLine(reader *bufio.Reader, maxBytes int) ([]byte, error) {
	var kept [][]byte
	for size := 0; ; {
		piece, err := reader.ReadSlice('\n')
		if size <= maxBytes {
			kept, size = append(kept, bytes.Clone(bytes.TrimSuffix(piece, []byte("\n")))), size+len(piece)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(kept, nil), err
		}
	}
}
