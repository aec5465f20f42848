package read

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/topolearn/topolearn/internal/option"
)

// record is a line of text, or several if a quoted cell spans them.
type record struct {
	line int
	text []byte
}

// records cuts text into records, and passes over the blank ones.
type records struct {
	in      *input
	scanner *bufio.Scanner
	// line is where the scanner's next record starts.
	line int
	// ahead holds the records that were looked at and not yet taken.
	ahead []record
	// nul is the error of a NUL byte. A crash leaves a run of them in place of rows.
	nul error
}

// How much of a file's top is looked at to find its layout.
const (
	sampleRecords      = 1000
	sampleBytes        = 64 << 10
	leastSampleRecords = 20
)

var errOpenQuote = errors.New("a quotation mark is never closed: close it or remove it")

func textDecoder(name string) (transform.Transformer, error) {
	if name == "" {
		return unicode.BOMOverride(transform.Nop), nil
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf(option.Encoding+" is %q: give a name such as windows-1252, latin2 or shift_jis", name)
	}
	return unicode.BOMOverride(encoding.NewDecoder()), nil
}

// fullReader fills the scanner's buffer. The scanner goes over a record again
// after each read, so short reads would make a long line take quadratic time.
type fullReader struct{ io.Reader }

func (r fullReader) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var got int
		got, err = r.Reader.Read(p[n:])
		n += got
	}
	return n, err
}

// records starts reading text, with a sample of it in ahead.
func (in *input) records() (*records, error) {
	decoder, err := textDecoder(in.options.Encoding)
	if err != nil {
		return nil, err
	}
	r := &records{in: in, scanner: bufio.NewScanner(fullReader{transform.NewReader(in, decoder)}), line: 1}
	r.scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
	r.scanner.Split(scanRecord)
	r.lookAhead(sampleRecords, sampleBytes, leastSampleRecords)
	if err := r.err(); err != nil {
		return nil, err
	}
	if r.ahead == nil {
		return nil, in.noRows()
	}
	return r, nil
}

// lookAhead adds to the sample until it has the most records, or the most bytes
// and the least records.
func (r *records) lookAhead(most, mostBytes, least int) {
	size := 0
	for _, ahead := range r.ahead {
		size += len(ahead.text)
	}
	for len(r.ahead) < most && (size < mostBytes || len(r.ahead) < least) {
		next, ok := r.scan()
		if !ok {
			return
		}
		r.ahead = append(r.ahead, record{next.line, bytes.Clone(next.text)})
		size += len(next.text)
	}
}

// next returns a record that is valid until the next call.
func (r *records) next() (record, bool) {
	if len(r.ahead) == 0 {
		return r.scan()
	}
	first := r.ahead[0]
	r.ahead = r.ahead[1:]
	return first, true
}

// dropAbove takes the records above a line off the sample.
func (r *records) dropAbove(line int) {
	r.ahead = slices.DeleteFunc(r.ahead, func(ahead record) bool { return ahead.line < line })
}

func (r *records) scan() (record, bool) {
	for r.nul == nil && r.scanner.Scan() {
		next := record{r.line, r.scanner.Bytes()}
		r.line += 1 + bytes.Count(next.text, []byte("\n"))
		// Ctrl-Z ends the files of old DOS programs.
		if next.line <= r.in.options.SkipLines || len(bytes.TrimLeft(next.text, " \t\x1a")) == 0 {
			continue
		}
		if bytes.IndexByte(next.text, 0) < 0 {
			return next, true
		}
		r.nul = r.in.errorf(next.line, "a NUL byte shows that this is damaged, or is not text nor a format that can be read: save it as CSV (UTF-8), .xlsx, Parquet or .npy")
	}
	return record{}, false
}

func (r *records) err() error {
	switch err := r.scanner.Err(); {
	case err == nil:
		return r.nul
	case errors.Is(err, bufio.ErrTooLong):
		return r.in.errorf(r.line, "the line is longer than the limit of %d MB: look for a quotation mark that is never closed", maxLineBytes>>20)
	case errors.Is(err, errOpenQuote):
		return r.in.errorf(r.line, "%v", err)
	default:
		return r.in.unreadable(err)
	}
}

// scanRecord is a bufio.SplitFunc. A record ends at LF, CRLF or CR, outside quotes.
func scanRecord(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := lineEnd(data, 0)
	for at := 0; len(data) > 0 && data[0] != '#'; {
		quote := bytes.IndexByte(data[at:end], '"')
		if quote < 0 {
			break
		}
		before := bytes.TrimRight(data[:at+quote], " ")
		at += quote + 1
		if len(before) > 0 && bytes.IndexByte([]byte(",;\t|"), before[len(before)-1]) < 0 {
			continue
		}
		length := closingQuote(data[at:])
		if length < 0 && atEOF {
			return 0, nil, errOpenQuote
		} else if length < 0 {
			return 0, nil, nil
		}
		at += length + 1
		if at > end {
			end = lineEnd(data, at)
		}
	}
	switch {
	case len(data) == 0 || end >= len(data)-1 && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}

func lineEnd(data []byte, from int) int {
	end := len(data)
	for _, ending := range []byte("\n\r") {
		if at := bytes.IndexByte(data[from:end], ending); at >= 0 {
			end = from + at
		}
	}
	return end
}

// closingQuote finds the first quotation mark that is not doubled, or returns -1.
func closingQuote(text []byte) int {
	for at := 0; ; at += 2 {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return -1
		}
		at += next
		if at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
}
