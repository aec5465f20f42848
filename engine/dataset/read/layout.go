package read

import (
	"bytes"
	"slices"
)

// layout is how a table of text is written.
type layout struct {
	heading
	separator separator
	notation  notation
	// declaredRows is the count that the file gives, if it gives one.
	declaredRows int
	// sompak says that any number of labels follow a row's numbers.
	sompak bool
}

func isComment(text []byte) bool {
	text = bytes.TrimLeft(text, " \t")
	return bytes.HasPrefix(text, []byte("//")) || len(text) > 0 && (text[0] == '#' || text[0] == '%') && !bytes.HasPrefix(text, []byte("#N/A"))
}

// dropAbove takes the records above a line off the sample.
func (r *records) dropAbove(line int) {
	r.ahead = slices.DeleteFunc(r.ahead, func(ahead record) bool { return ahead.line < line })
}

func (in *input) separatorOf(text *records) separator {
	if s, given := namedSeparator(in.options.Separator); given {
		return s
	}
	return findSeparator(text.ahead)
}

// findLayout works a table's layout out from the sample, and takes the title
// and the header off it.
func (in *input) findLayout(text *records) (layout, error) {
	l := layout{separator: in.separatorOf(text)}
	rows := l.separator.rows(text.ahead)
	if rows == nil {
		return l, in.noRows()
	}
	top := tableTop(rows)
	title, rows := rows[:top], rows[top:]
	header, body, err := in.findHeader(title, rows, l.separator)
	if err != nil {
		return l, err
	}
	if len(body) == 0 {
		return l, in.noRows()
	}
	if title = slices.DeleteFunc(slices.Clone(title), func(r row) bool { return isComment(r.text) }); len(title) > 0 {
		in.noticef("passed over the title above line %d of %s", rows[0].line, in.name)
	}
	text.dropAbove(body[0].line)
	l.notation = findNotation(body, in.options.Decimal)
	l.heading, err = in.headingOf(header, body)
	return l, err
}

// tableTop finds the first row that is not a title or a comment.
func tableTop(rows []row) int {
	width := usualWidth(rows)
	filled := filledTableWidth(rows)
	for at, r := range rows[:len(rows)-1] {
		words, numbers := countCells(r.cells)
		lone := words == 1 && filledWidth(r.cells) == 1
		switch {
		case isComment(r.text):
		case filled == 1 && lone && !slices.ContainsFunc(rows[at+1].cells, isNumeric) && slices.ContainsFunc(rows[len(rows)-1].cells, isNumeric):
		case filled > 1 && lone:
		case words >= numbers && words > 0 && (len(r.cells) < filled-1 || filledWidth(r.cells) > width || 2*filledWidth(r.cells) < filled):
		case words >= numbers && words > 0 && len(r.cells) == filled-1 && !slices.ContainsFunc(rows[at+1].cells, isNumeric):
		default:
			return at
		}
	}
	return len(rows) - 1
}

// filledTableWidth is the usual width, less the columns of trailing separators.
func filledTableWidth(rows []row) (filled int) {
	width := usualWidth(rows)
	for _, r := range rows {
		if len(r.cells) == width {
			filled = max(filled, filledWidth(r.cells))
		}
	}
	return filled
}

func countCells(cells [][]byte) (words, numbers int) {
	for _, cell := range cells {
		if isNumeric(cell) {
			numbers++
		} else if !isMissing(string(bytes.TrimSpace(cell))) {
			words++
		}
	}
	return words, numbers
}
