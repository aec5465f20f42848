package format

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// The column types of an ESOM .lrn file. Columns of any other type are unused.
const (
	esomData  = 1
	esomClass = 3
	esomKey   = 9
)

// esomHeader returns the lines that open with %, without it, and the line below them.
func esomHeader(sample []sniff.Record) (header []sniff.Record, end int) {
	for _, r := range sample {
		if text, ok := bytes.CutPrefix(r.Text, []byte("%")); ok {
			header, end = append(header, sniff.Record{Line: r.Line, Text: bytes.TrimSpace(text)}), r.Line+1
		} else if !sniff.IsComment(r.Text) {
			break
		}
	}
	return header, end
}

// leadingCounts returns the whole numbers that a line opens with.
func leadingCounts(text []byte) (counts []int) {
	for _, field := range bytes.Fields(text) {
		count, err := strconv.Atoi(string(field))
		if err != nil || count < 0 {
			break
		}
		counts = append(counts, count)
	}
	return counts
}

// isESOM recognises .lrn and .wts, which Somoclu shares with the ESOM Tools.
func isESOM(in *Input) bool {
	header, _ := esomHeader(in.text.Ahead)
	return len(header) >= 2 && leadingCounts(header[0].Text) != nil && len(leadingCounts(header[1].Text)) == 1
}

// readESOM reads the counts of rows (in .wts, the grid) and of columns, and in
// .lrn the columns' types and names. The types are trusted over the count of
// columns, which some writers take to include the key and some do not.
func readESOM(in *Input, to Sink) error {
	header, end := esomHeader(in.text.Ahead)
	in.text.DropAbove(end)
	size, width := leadingCounts(header[0].Text), leadingCounts(header[1].Text)[0]
	var types []int
	if len(size) == 1 && len(header) > 2 {
		types = leadingCounts(header[2].Text)
		width = max(width, len(types))
	}
	rows, _, err := in.CheckShape([]int{size[0], width})
	if err == nil && len(size) > 1 {
		_, _, err = in.CheckShape([]int{size[0], size[1], 1})
		rows *= size[1]
	}
	if err != nil {
		return err
	}
	l := spacedLayout(in, width)
	l.declaredRows = rows
	if tabbed := sniff.Separator('\t').Rows(in.text.Uncommented()); types != nil && width > 1 && len(tabbed) > 0 && fitsTabs(tabbed[0].Cells, width) {
		l.Separator = '\t'
		l.tidy = lrnCells
	}
	if types != nil && len(header) > 3 {
		// Names may hold spaces if tabs separate them.
		cells := sniff.Separator('\t').Split(nil, header[3].Text)
		if len(cells) != width {
			cells = sniff.Spaces.Split(nil, header[3].Text)
		}
		if l.Heading, err = sniff.DeclaredHeading(in.File, header[3].Line, cells, width); err != nil {
			return err
		}
	}
	for j, columnType := range types {
		switch columnType {
		case esomData:
		case esomKey:
			l.ID = j
		case esomClass:
			l.Label = j
		default:
			l.Unused = append(l.Unused, j)
		}
	}
	return l.read(in, to)
}

// fitsTabs reports whether tabs alone cut a row of a .lrn into its columns. The
// format asks for tabs, so a cell may hold spaces, but some writers mix the two.
func fitsTabs(cells [][]byte, width int) bool {
	return len(cells) >= width && sniff.FilledWidth(cells) <= width && !slices.ContainsFunc(cells, holdsSeveralNumbers)
}

func holdsSeveralNumbers(cell []byte) bool {
	if bytes.IndexByte(cell, ' ') < 0 {
		return false
	}
	words := bytes.Fields(cell)
	return len(words) > 1 && !slices.ContainsFunc(words, func(word []byte) bool { return !spelling.IsNumeric(word) })
}

// lrnCells cuts a row at its spaces too, if its tabs do not give the table's width.
func lrnCells(cells [][]byte, width int) [][]byte {
	first := slices.IndexFunc(cells, func(cell []byte) bool { return len(bytes.TrimSpace(cell)) > 0 })
	switch {
	case first < 0 || sniff.IsComment(cells[first]):
		// A comment is passed over only if it cannot be a row.
		return cells[:1]
	case fitsTabs(cells, width):
		return cells
	}
	return sniff.Spaces.Split(nil, bytes.Join(cells, []byte(" ")))
}
