// Package sniff says what a table of text looks like: where its records end, its
// separator, title, header and decimal mark, and what kind of cells each column
// has. It knows no file formats, and gives no column a role.
package sniff

import (
	"bytes"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// Options are what the user and the earlier files say of a table.
type Options struct {
	// These are as in package read. An empty one is worked out from the file.
	Separator, Decimal, Header, Encoding string
	SkipLines                            int
	// NoNotes takes every line under the header for a row.
	NoNotes bool
	// Markers are further words for a missing value.
	Markers spelling.Markers
	// NamesAColumn reports whether some cells hold a name that the caller expects.
	NamesAColumn func(cells []string) bool
	// IsCategory, if set, reports whether a cell is one of a model's categories or classes.
	IsCategory func(cell string) bool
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
	// These find what is not a row. A format that declares its layout leaves them zero.
	Repeats   Repeats
	Footnotes *Footnotes
	Tabs      DoubledTabs
}

// FindLayout works a table's layout out from the sample, and takes the title,
// the header and any units off it.
func FindLayout(in *input.File, text *Records, o Options) (Layout, error) {
	var l Layout
	var given bool
	l.Separator, given = NamedSeparator(o.Separator)
	if !given {
		l.Separator = FindSeparator(text.Ahead)
	}
	var rows []Row
	rows, l.Tabs = l.Separator.tableRows(text.Ahead)
	if rows == nil {
		return l, in.NoRows()
	}
	for _, r := range rows {
		respellMarkers(r, o.Markers)
	}
	if !o.NoNotes {
		rows = aboveNotes(rows)
	}
	top := tableTop(rows, o.isCategory)
	title, rows := rows[:top], rows[top:]
	finder := headerFinder{o, in, l.Separator}
	header, body, err := finder.findHeader(title, rows)
	if err != nil {
		return l, err
	}
	if len(body) == 0 {
		return l, in.NoRows()
	}
	title = slices.DeleteFunc(slices.Clone(title), func(r Row) bool { return r.isComment() || header != nil && r.Line == header.Line })
	if len(title) > 0 {
		in.Noticef("passed over the title above line %d of %s", rows[0].Line, in.Name)
	}
	if header != nil {
		var units []Row
		if !o.NoNotes {
			units = body[:countUnitRows(body)]
		}
		body = body[len(units):]
		for _, r := range units {
			in.Noticef("passed over line %d of %s, which gives the columns' units: %s; if it is a row, give "+option.Notes+" no", r.Line, in.Name, quote.List(r.texts()...))
		}
		if finder.standsOut(*header, body) {
			l.Repeats.addHeader(l.asWritten(*header))
			l.Repeats.add(units...)
			l.Repeats.add(title[:min(len(title), mostRepeatedTitleLines)]...)
		}
	}
	text.DropAbove(body[0].Line)

	isRepeat := func(r Row) bool { return l.Repeats.Has(r.Cells) }
	firstPage := body
	if end := slices.IndexFunc(body, isRepeat); end > 0 {
		firstPage = body[:end]
	}
	body = slices.DeleteFunc(slices.Clone(body), isRepeat)
	if len(body) == 0 {
		return l, in.NoRows()
	}
	l.Notation = FindNotation(body, l.Separator, o.Decimal)
	l.Heading, err = finder.headingOf(header, body, firstPage)
	if err != nil {
		return l, err
	}
	if len(l.Names) != l.Tabs.width {
		l.Tabs = DoubledTabs{}
	}
	if !o.NoNotes {
		l.Footnotes = newFootnotes(l, body, o)
	}
	return l, nil
}

func (o Options) isCategory(cell []byte) bool {
	return o.IsCategory != nil && o.IsCategory(CellText(cell))
}

// respellMarkers lets the user's words for a gap count as gaps in the search for the layout.
func respellMarkers(r Row, markers spelling.Markers) {
	for j, cell := range r.Cells {
		if markers.HasWord(cell) {
			r.Cells[j] = []byte("NA")
		}
	}
}

// asWritten gives a header back any comment mark that was taken off it.
func (l Layout) asWritten(header Row) Row {
	header.Cells, _ = l.Tabs.Mend(l.Separator.Split(nil, header.Text))
	return header
}

// bodyRows cuts records of the body into cells, and leaves out those that are not rows.
func (l Layout) bodyRows(sample []Record) []Row {
	rows := slices.DeleteFunc(l.Tabs.mendRows(l.Separator.Rows(sample)), func(r Row) bool { return r.isComment() || l.Repeats.Has(r.Cells) })
	end := len(rows)
	for end > 1 && !l.Footnotes.HoldsData(rows[end-1]) {
		end--
	}
	if end == len(rows) {
		return rows
	}
	return rows[:end+l.Footnotes.Start(rows[end:], rows[end-1].LastLine())]
}

func isWord(cell []byte) bool {
	return !spelling.IsNumeric(cell) && !spelling.IsMissing(string(bytes.TrimSpace(cell)))
}
