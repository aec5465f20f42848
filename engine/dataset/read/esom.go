package read

import (
	"bytes"
	"strconv"
)

// The column types of an ESOM .lrn file. Columns of any other type are unused.
const (
	esomData  = 1
	esomClass = 3
	esomKey   = 9
)

// esomHeader returns the lines that open with %, without it, and the line below them.
func esomHeader(sample []record) (header []record, end int) {
	for _, r := range sample {
		if text, ok := bytes.CutPrefix(r.text, []byte("%")); ok {
			header, end = append(header, record{r.line, bytes.TrimSpace(text)}), r.line+1
		} else if !isComment(r.text) {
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
func isESOM(sample []record) bool {
	header, _ := esomHeader(sample)
	return len(header) >= 2 && leadingCounts(header[0].text) != nil && len(leadingCounts(header[1].text)) == 1
}

// esomLayout reads the counts of rows (in .wts, the grid) and of columns, and in
// .lrn the columns' types and names. The types are trusted over the count of
// columns, which some writers take to include the key and some do not.
func (in *input) esomLayout(text *records) (layout, error) {
	header, end := esomHeader(text.ahead)
	text.dropAbove(end)
	size, width := leadingCounts(header[0].text), leadingCounts(header[1].text)[0]
	var types []int
	if len(size) == 1 && len(header) > 2 {
		types = leadingCounts(header[2].text)
		width = max(width, len(types))
	}
	rows, _, err := in.checkShape([]int{size[0], width})
	if err == nil && len(size) > 1 {
		_, _, err = in.checkShape([]int{size[0], size[1], 1})
		rows *= size[1]
	}
	if err != nil {
		return layout{}, err
	}
	l := layout{heading: unnamedHeading(width), separator: spaces, declaredRows: rows}
	l.notation = findNotation(spaces.rows(text.ahead), spaces, in.options.Decimal)
	if types != nil && len(header) > 3 {
		// Names may hold spaces if tabs separate them.
		cells := separator('\t').split(nil, header[3].text)
		if len(cells) != width {
			cells = spaces.split(nil, header[3].text)
		}
		if l.heading, err = in.declaredHeading(header[3].line, cells, width); err != nil {
			return l, err
		}
	}
	for j, columnType := range types {
		switch columnType {
		case esomData:
		case esomKey:
			l.id = j
		case esomClass:
			l.label = j
		default:
			l.unused = append(l.unused, j)
		}
	}
	return l, nil
}
