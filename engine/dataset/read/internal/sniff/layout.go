// Package sniff says what a table of text looks like: where its records end, its
// separator, title, header and decimal mark, and what kind of cells each column
// has. It knows no file formats, and gives no column a role.
package sniff

import (
	"bytes"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// Options are what the user and the earlier files say of a table.
type Options struct {
	// These are as in package read. An empty one is worked out from the file.
	Separator, Decimal, Header, Encoding string
	SkipLines                            int
	// NamesAColumn reports whether some cells hold a name that the caller expects.
	NamesAColumn func(cells []string) bool
	// ColumnsKnown says that a model or an earlier file gives the columns, so a header need not.
	ColumnsKnown bool
	// HashName is the name for a first column headed "#"; empty to make one up.
	HashName string
}

// Layout is how a table of text is written.
type Layout struct {
	Heading
	Separator Separator
	Notation  spelling.Notation
}

// FindLayout works a table's layout out from the sample, and takes the title
// and the header off it.
func FindLayout(in *input.File, text *Records, o Options) (Layout, error) {
	var l Layout
	var given bool
	l.Separator, given = NamedSeparator(o.Separator)
	if !given {
		l.Separator = FindSeparator(text.Ahead)
	}
	rows := l.Separator.Rows(text.Ahead)
	if rows == nil {
		return l, in.NoRows()
	}
	top := tableTop(rows)
	title, rows := rows[:top], rows[top:]
	finder := headerFinder{o, in}
	header, body, err := finder.findHeader(title, rows, l.Separator)
	if err != nil {
		return l, err
	}
	if len(body) == 0 {
		return l, in.NoRows()
	}
	if slices.ContainsFunc(title, func(r Row) bool { return !r.isComment() }) {
		in.Noticef("passed over the title above line %d of %s", rows[0].Line, in.Name)
	}
	text.DropAbove(body[0].Line)
	l.Notation = FindNotation(body, l.Separator, o.Decimal)
	l.Heading, err = finder.headingOf(header, body)
	return l, err
}

func isWord(cell []byte) bool {
	return !spelling.IsNumeric(cell) && !spelling.IsMissing(string(bytes.TrimSpace(cell)))
}
