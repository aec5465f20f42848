package format

import "github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"

// layout is how a format writes its table.
type layout struct {
	sniff.Layout
	// declaredRows is the count that the file gives, if it gives one.
	declaredRows int
	// tidy, if set, brings a record's cells to the table's width.
	tidy func(cells [][]byte, width int) [][]byte
}

func (l *layout) rowOf(r sniff.Record) sniff.Row {
	cells, _ := l.Tabs.Mend(l.split(nil, r.Text))
	return sniff.Row{Record: r, Cells: cells}
}

// split appends a record's cells to dst.
func (l *layout) split(dst [][]byte, text []byte) [][]byte {
	cells := l.Separator.Split(dst, text)
	if l.tidy != nil {
		return l.tidy(cells, len(l.Names))
	}
	return cells
}

// spacedLayout is that of unnamed columns with spaces between them.
func spacedLayout(in *Input, width int) (l layout) {
	l.Heading = sniff.UnnamedHeading(width)
	l.Separator = sniff.Spaces
	l.Notation = sniff.FindNotation(sniff.Spaces.Rows(in.text.Ahead), sniff.Spaces, in.Decimal)
	return l
}

// readPlainTable reads CSV and its like, whose layout nothing declares.
func readPlainTable(in *Input, to Sink) error {
	found, err := sniff.FindLayout(in.File, in.text, in.Options)
	if err != nil {
		return err
	}
	return layout{Layout: found}.read(in, to)
}

// read takes the records that are left as the table's body.
func (l layout) read(in *Input, to Sink) error {
	wanted, err := to.Choose(l.Heading, l.FirstRows(in.text))
	if err != nil {
		return err
	}
	if wanted.Counted {
		in.cannotStream("a table whose labels are in another file of text")
	}
	t := &table{layout: l, in: in, to: to, wanted: wanted, part: wanted.newPart(0)}
	t.sums.reset(len(wanted.Numeric))
	if err := t.readBody(); err != nil {
		return err
	}
	last := t.takePart()
	last.Total = last.First + last.Rows
	if l.declaredRows > 0 && last.Total != l.declaredRows {
		return in.Errorf(0, "the header declares %d rows but there are %d: copy the file again, or correct the header", l.declaredRows, last.Total)
	}
	last.Last = t.lastRow()
	return to.Take(last)
}
