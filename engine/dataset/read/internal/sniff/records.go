package sniff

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

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/internal/option"
)

// Record is a line of text, or several if a quoted cell spans them.
type Record struct {
	Line int
	Text []byte
}

// LastLine is the line on which the record ends.
func (r Record) LastLine() int { return r.Line + bytes.Count(r.Text, []byte("\n")) }

// Records cuts text into records, and passes over the blank ones.
type Records struct {
	in        *input.File
	skipLines int
	scanner   *bufio.Scanner
	// line is where the scanner's next record starts.
	line int
	// Ahead holds the records that were looked at and not yet taken.
	Ahead []Record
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

// TextDecoder turns text of a named encoding into UTF-8. A byte order mark overrides the name.
func TextDecoder(name string) (transform.Transformer, error) {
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

// NewRecords starts reading text, with a sample of it in Ahead.
func NewRecords(in *input.File, o Options) (*Records, error) {
	decoder, err := TextDecoder(o.Encoding)
	if err != nil {
		return nil, err
	}
	r := &Records{in: in, skipLines: o.SkipLines, scanner: bufio.NewScanner(fullReader{transform.NewReader(in, decoder)}), line: 1}
	r.scanner.Buffer(make([]byte, 64<<10), input.MaxLineBytes)
	r.scanner.Split(scanRecord)
	r.lookAhead(sampleRecords, sampleBytes, leastSampleRecords)
	if err := r.Err(); err != nil {
		return nil, err
	}
	if r.Ahead == nil {
		return nil, in.NoRows()
	}
	return r, nil
}

// lookAhead adds to the sample until it has the most records, or the most bytes
// and the least records.
func (r *Records) lookAhead(most, mostBytes, least int) {
	size := 0
	for _, ahead := range r.Ahead {
		size += len(ahead.Text)
	}
	for len(r.Ahead) < most && (size < mostBytes || len(r.Ahead) < least) {
		next, ok := r.scan()
		if !ok {
			return
		}
		r.Ahead = append(r.Ahead, Record{next.Line, bytes.Clone(next.Text)})
		size += len(next.Text)
	}
}

// Next returns a record that is valid until the next call.
func (r *Records) Next() (Record, bool) {
	if len(r.Ahead) == 0 {
		return r.scan()
	}
	first := r.Ahead[0]
	r.Ahead = r.Ahead[1:]
	return first, true
}

// Uncommented returns a copy of the sample, less its comments.
func (r *Records) Uncommented() []Record {
	return slices.DeleteFunc(slices.Clone(r.Ahead), func(ahead Record) bool { return IsComment(ahead.Text) })
}

// DropAbove takes the records above a line off the sample.
func (r *Records) DropAbove(line int) {
	r.Ahead = slices.DeleteFunc(r.Ahead, func(ahead Record) bool { return ahead.Line < line })
}

func (r *Records) scan() (Record, bool) {
	for r.nul == nil && r.scanner.Scan() {
		next := Record{r.line, trimPageMarks(r.scanner.Bytes())}
		r.line = next.LastLine() + 1
		// Ctrl-Z ends the files of old DOS programs.
		if next.Line <= r.skipLines || len(bytes.TrimLeft(next.Text, " \t\x1a")) == 0 {
			continue
		}
		if bytes.IndexByte(next.Text, 0) < 0 {
			return next, true
		}
		r.nul = r.in.Errorf(next.Line, "a NUL byte shows that this is damaged, or is not text nor a format that can be read: save it as CSV (UTF-8), .xlsx, Parquet or .npy")
	}
	return Record{}, false
}

// trimPageMarks takes off the form feed of a page break, and the byte-order mark
// of a file that was joined to another.
func trimPageMarks(text []byte) []byte {
	const byteOrderMark = "\ufeff"
	if len(text) == 0 || text[0] != '\f' && text[0] != byteOrderMark[0] {
		return text
	}
	return bytes.TrimLeft(text, "\f"+byteOrderMark)
}

// Err returns the fault, if any, that ended the records.
func (r *Records) Err() error {
	switch err := r.scanner.Err(); {
	case err == nil:
		return r.nul
	case errors.Is(err, bufio.ErrTooLong):
		return r.in.Errorf(r.line, "the line is longer than the limit of %d MB: look for a quotation mark that is never closed", input.MaxLineBytes>>20)
	case errors.Is(err, errOpenQuote):
		return r.in.Errorf(r.line, "%v", err)
	default:
		return r.in.Unreadable(err)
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
