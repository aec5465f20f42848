package format

import (
	"bytes"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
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
