package read

import (
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// layout is how a table of text is written.
type layout struct {
	heading
	separator separator
	notation  spelling.Notation
	// declaredRows is the count that the file gives, if it gives one.
	declaredRows int
	// sompak says that any number of labels follow a row's numbers.
	sompak bool
}

// findLayout works a table's layout out from the sample, and takes the title
// and the header off it.
func (in *input) findLayout(text *records) (layout, error) {
	var l layout
	var given bool
	l.separator, given = namedSeparator(in.options.Separator)
	if !given {
		l.separator = findSeparator(text.ahead)
	}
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
	if slices.ContainsFunc(title, func(r row) bool { return !r.isComment() }) {
		in.noticef("passed over the title above line %d of %s", rows[0].line, in.name)
	}
	text.dropAbove(body[0].line)
	l.notation = findNotation(body, l.separator, in.options.Decimal)
	l.heading, err = in.headingOf(header, body)
	return l, err
}
