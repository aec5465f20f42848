package format

import (
	"bytes"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

// isSOMPAK recognises the format of SOM_PAK and the SOM Toolbox, which opens
// with the number of columns. A codebook has the map's shape after it.
func isSOMPAK(in *Input) bool {
	rows := sniff.Spaces.Rows(in.text.Uncommented())
	if len(rows) < 2 || len(leadingCounts(rows[0].Text)) != 1 {
		return false
	}
	width, lattice := leadingCounts(rows[0].Text)[0], string(rows[0].Cell(1))
	return slices.Contains([]string{"", "hexa", "rect"}, lattice) && width > 0 && len(rows[1].Cells) >= width &&
		(width > 1 || in.Extension() == ".data")
}

// readSOMPAK takes names from a "#n" comment. The first word after a row's
// numbers is its label.
func readSOMPAK(in *Input, to Sink) (err error) {
	opening := in.text.Uncommented()[0]
	width := leadingCounts(opening.Text)[0]
	in.text.DropAbove(opening.Line + 1)
	l := spacedLayout(in, width+1)
	l.tidy = sompakCells
	for _, r := range in.text.Ahead {
		if names, ok := bytes.CutPrefix(r.Text, []byte("#n ")); ok {
			if l.Heading, err = sniff.DeclaredHeading(in.File, r.Line, sniff.Spaces.Split(nil, names), width); err != nil {
				return err
			}
			l.Names = append(l.Names, "label")
			break
		}
	}
	l.Label, l.Unused = width, []int{width}
	return l.read(in, to)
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
