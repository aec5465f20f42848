package format

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/quote"
)

// arffRows rewrites the rows of an ARFF file as CSV, so that they are parsed, and
// read in parts, as any table's are. Each row stays on its line, for the messages.
type arffRows struct {
	text       *lines
	attributes []arffAttribute
	// unread is the part of row that has not been read yet.
	row, unread  []byte
	linesWritten int
	// sparseCells counts those of the sparse rows so far, zeros included.
	sparseCells int
	err         error
}

func newARFFRows(text *lines, attributes []arffAttribute) *bufio.Reader {
	return bufio.NewReader(&arffRows{text: text, attributes: attributes})
}

func (r *arffRows) Read(p []byte) (n int, err error) {
	for n < len(p) && r.err == nil {
		if len(r.unread) == 0 {
			r.err = r.nextRow()
		}
		copied := copy(p[n:], r.unread)
		r.unread = r.unread[copied:]
		n += copied
	}
	return n, r.err
}

func (r *arffRows) nextRow() error {
	if !r.text.next() {
		return cmp.Or(r.text.err(), io.EOF)
	}
	r.row = append(r.row[:0], bytes.Repeat([]byte("\n"), r.text.number-1-r.linesWritten)...)
	r.linesWritten = r.text.number
	line := r.text.text
	var err error
	switch {
	case line[0] == '{':
		err = r.rewriteSparse(line[1:])
	case isPlainARFF(line) && bytes.Count(line, []byte(",")) == len(r.attributes)-1:
		r.row = append(r.row, line...)
	default:
		err = r.rewriteDense(line)
	}
	if err != nil {
		// The line may be the stump of a file that could not be read to its end.
		return cmp.Or(r.text.err(), r.text.errorf("%v", err))
	}
	r.row = append(r.row, '\n')
	r.unread = r.row
	return nil
}

// isPlainARFF reports whether a row means the same in CSV.
func isPlainARFF(line []byte) bool {
	for _, special := range []byte(`'"%?{#/`) {
		if bytes.IndexByte(line, special) >= 0 {
			return false
		}
	}
	return true
}

// rewriteDense takes values between commas or, failing that, between spaces, as Weka allows.
func (r *arffRows) rewriteDense(line []byte) error {
	start := len(r.row)
	err := r.rewriteSeparated(line, ",")
	if err == nil {
		return nil
	}
	r.row = r.row[:start]
	if r.rewriteSeparated(line, ", \t") == nil {
		return nil
	}
	return err
}

func (r *arffRows) rewriteSeparated(line []byte, separators string) error {
	rest := line
	for j, attribute := range r.attributes {
		if j > 0 && endsARFFLine(rest) {
			return fmt.Errorf("the header declares %d attributes but this row has %d: correct it, and write ? for a missing value", len(r.attributes), j)
		}
		if j > 0 {
			rest = bytes.TrimPrefix(rest, []byte(","))
			r.row = append(r.row, ',')
		}
		value, after, err := cutARFFValue(rest, separators)
		if err != nil {
			return err
		}
		r.row = attribute.appendCell(r.row, value)
		rest = after
	}
	return r.checkRowEnd(rest)
}

// rewriteSparse takes what follows the brace of a row such as {0 1.5, 3 red}.
func (r *arffRows) rewriteSparse(rest []byte) error {
	r.sparseCells += len(r.attributes)
	if r.sparseCells > input.MaxSparseCells {
		return fmt.Errorf("the rows pass the limit of %d cells for a sparse file, whose zeros are held too: keep fewer columns", input.MaxSparseCells)
	}
	next := 0
	for {
		rest = bytes.TrimLeft(rest, ", \t")
		if len(rest) == 0 {
			return errors.New("the row's brace is never closed: close it")
		}
		if rest[0] == '}' {
			break
		}
		key, after, _ := cutARFFValue(rest, " \t,}")
		index, err := strconv.Atoi(string(key.text))
		if err != nil || index < next || index >= len(r.attributes) {
			return fmt.Errorf("%s is not the next index of a sparse row: give indices from 0 to %d, in rising order", quote.List(string(key.text)), len(r.attributes)-1)
		}
		value, after, err := cutARFFValue(after, ",}")
		if err != nil {
			return err
		}
		r.appendZeros(next, index)
		r.row = append(r.attributes[index].appendCell(r.row, value), ',')
		next = index + 1
		rest = after
	}
	r.appendZeros(next, len(r.attributes))
	r.row = bytes.TrimSuffix(r.row, []byte(","))
	return r.checkRowEnd(rest[1:])
}

func (r *arffRows) appendZeros(first, end int) {
	for _, attribute := range r.attributes[first:end] {
		r.row = append(append(r.row, attribute.zero...), ',')
	}
}

// checkRowEnd allows a weight, such as {5}, after a row's values.
func (r *arffRows) checkRowEnd(rest []byte) error {
	rest = bytes.TrimLeft(rest, ", \t")
	if weight, after, closed := bytes.Cut(rest, []byte("}")); closed && bytes.HasPrefix(weight, []byte("{")) {
		in := r.text.in
		in.NoticeOnce("weights in "+in.Name, "warning: the rows of %s have weights, which are left out: every row counts once", in.Name)
		rest = bytes.TrimSpace(after)
	}
	if !endsARFFLine(rest) {
		return fmt.Errorf("the header declares %d attributes but this row has more: correct it, and quote any text that holds a comma", len(r.attributes))
	}
	return nil
}

func endsARFFLine(rest []byte) bool { return len(rest) == 0 || rest[0] == '%' }

// arffValue is a name or a cell, less its quotes.
type arffValue struct {
	text   []byte
	quoted bool
}

// cutARFFValue returns the first value, and the rest from its first character that is
// not a space. Without quotes, a value ends at a comment or at one of some characters.
func cutARFFValue(line []byte, ends string) (value arffValue, rest []byte, err error) {
	line = bytes.TrimLeft(line, " \t")
	if len(line) == 0 || line[0] != '\'' && line[0] != '"' {
		end := bytes.IndexAny(line, ends+"%")
		if end < 0 {
			end = len(line)
		}
		return arffValue{text: bytes.TrimSpace(line[:end])}, bytes.TrimLeft(line[end:], " \t"), nil
	}
	value.quoted = true
	for at := 1; at < len(line); at++ {
		c := line[at]
		if c == line[0] {
			return value, bytes.TrimLeft(line[at+1:], " \t"), nil
		}
		if c == '\\' && at+1 < len(line) {
			at++
			c = unescapeARFF(line[at])
		}
		value.text = append(value.text, c)
	}
	return value, nil, errors.New("a quotation mark is never closed: close it, or put a backslash before it")
}

// unescapeARFF takes what follows a backslash. A line break becomes a space, so that a row stays on its line.
func unescapeARFF(c byte) byte {
	switch c {
	case 'n', 'r':
		return ' '
	case 't':
		return '\t'
	}
	return c
}

// appendCell writes a value as CSV has it. Missing text is an empty cell, since '?' in quotes is a value.
func (a arffAttribute) appendCell(row []byte, value arffValue) []byte {
	switch {
	case !a.numeric && !value.quoted && string(value.text) == "?":
		return row
	case !bytes.ContainsAny(value.text, `,"#%/`):
		return append(row, value.text...)
	}
	row = append(row, '"')
	row = append(row, bytes.ReplaceAll(value.text, []byte(`"`), []byte(`""`))...)
	return append(row, '"')
}
