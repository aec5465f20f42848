package read

import (
	"bytes"
	"slices"
)

// isSOMPAK recognises the format of SOM_PAK and the SOM Toolbox, which opens
// with the number of columns. A codebook has the map's shape after it.
func (in *input) isSOMPAK(sample []record) bool {
	rows := spaces.rows(slices.DeleteFunc(slices.Clone(sample), func(r record) bool { return isComment(r.text) }))
	if len(rows) < 2 || len(leadingCounts(rows[0].text)) != 1 {
		return false
	}
	width, lattice := leadingCounts(rows[0].text)[0], string(cellAt(rows[0], 1))
	return slices.Contains([]string{"", "hexa", "rect"}, lattice) && width > 0 && len(rows[1].cells) >= width &&
		(width > 1 || in.extension() == ".data")
}

// sompakLayout takes names from a "#n" comment. The first word after a row's
// numbers is its label.
func (in *input) sompakLayout(text *records) (l layout, err error) {
	opening := text.ahead[slices.IndexFunc(text.ahead, func(r record) bool { return !isComment(r.text) })]
	width := leadingCounts(opening.text)[0]
	text.dropAbove(opening.line + 1)
	l = layout{heading: unnamedHeading(width + 1), separator: spaces, sompak: true}
	l.notation = findNotation(spaces.rows(text.ahead), spaces, in.options.Decimal)
	for _, r := range text.ahead {
		if names, ok := bytes.CutPrefix(r.text, []byte("#n ")); ok {
			if l.heading, err = in.declaredHeading(r.line, spaces.split(nil, names), width); err != nil {
				return l, err
			}
			l.names = append(l.names, "label")
			break
		}
	}
	l.label, l.unused = width, []int{width}
	return l, nil
}

// sompakCells drops all labels but the first, and blanks the mark for a missing value.
func sompakCells(cells [][]byte, width int) [][]byte {
	if len(cells) == width-1 {
		cells = append(cells, nil)
	}
	for j, cell := range cells[:min(len(cells), width-1)] {
		if string(cell) == "x" {
			cells[j] = []byte("NaN")
		}
	}
	return cells[:min(len(cells), width)]
}
