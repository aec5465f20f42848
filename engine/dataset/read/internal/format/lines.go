package format

import (
	"bufio"
	"bytes"
	"errors"

	"golang.org/x/text/transform"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

// textHead decodes up to so many of the file's first bytes, and leaves them to be read.
// A fault cuts it short, and is reported when the file is read.
func textHead(in *Input, size int) []byte {
	decoder, err := sniff.TextDecoder(in.Encoding)
	if err != nil {
		return nil
	}
	in.Reader = bufio.NewReaderSize(in.Reader, size)
	raw, _ := in.Peek(size)
	text, _, _ := transform.Bytes(decoder, raw)
	return text
}

// lines reads a format of text whose quotation marks are not those of CSV, as [sniff.Records] takes them to be.
type lines struct {
	in      *input.File
	scanner *bufio.Scanner
	// text is the current line less its outer spaces. number counts from 1.
	text   []byte
	number int
}

func newLines(in *Input) (*lines, error) {
	decoder, err := sniff.TextDecoder(in.Encoding)
	if err != nil {
		return nil, err
	}
	// The transformer gives a few KiB at a time, and the scanner goes over a long line again after each read.
	scanner := bufio.NewScanner(filledReads{transform.NewReader(in.Reader, decoder)})
	scanner.Buffer(make([]byte, 64<<10), input.MaxLineBytes)
	scanner.Split(scanLine)
	return &lines{in: in.File, scanner: scanner}, nil
}

// filledReads reads until the buffer is full.
type filledReads struct{ from *transform.Reader }

func (r filledReads) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var got int
		got, err = r.from.Read(p[n:])
		n += got
	}
	return n, err
}

// scanLine is bufio.ScanLines for lines that may also end in CR alone.
func scanLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = bufio.ScanLines(data, atEOF)
	searched := line
	if advance == 0 {
		// A CR at the very end may be half of a CRLF.
		searched = data[:max(len(data)-1, 0)]
	}
	if end := bytes.IndexByte(searched, '\r'); end >= 0 {
		return end + 1, data[:end], nil
	}
	return advance, line, err
}

// next moves to the next line that is neither blank nor a comment.
func (l *lines) next() bool {
	for l.nextOfAnyKind() {
		if len(l.text) > 0 && l.text[0] != '%' {
			return true
		}
	}
	return false
}

func (l *lines) nextOfAnyKind() bool {
	if !l.scanner.Scan() {
		return false
	}
	l.number++
	// Ctrl-Z ends the files of old DOS programs.
	l.text = bytes.TrimSpace(bytes.TrimSuffix(l.scanner.Bytes(), []byte("\x1a")))
	return true
}

// err returns the fault, if any, that ended the lines.
func (l *lines) err() error {
	switch err := l.scanner.Err(); {
	case err == nil:
		return nil
	case errors.Is(err, bufio.ErrTooLong):
		return l.in.Errorf(l.number+1, "the line is longer than the limit of %d MB: give a row on each line", input.MaxLineBytes>>20)
	default:
		return l.in.Unreadable(err)
	}
}

// errorf is an error about the current line.
func (l *lines) errorf(format string, args ...any) error {
	return l.in.Errorf(l.number, format, args...)
}
