package sniff

import (
	"bytes"
	"slices"
)

// mostRepeatedTitleLines bounds the lines that each row is compared with.
const mostRepeatedTitleLines = 8

// Repeats knows the lines above a table's body, which come again where files
// were joined or pages break. The zero value knows none.
type Repeats struct {
	lines []repeatedLine
	// names is those of a header without numbers.
	names map[string]bool
	// initials has the first bytes of those names, to spare most rows a look-up.
	initials [256]bool
}

type repeatedLine struct {
	cells [][]byte
	lead  []byte
}

func (p *Repeats) add(rows ...Row) {
	for _, r := range rows {
		p.lines = append(p.lines, repeatedLine{r.Cells, leadOf(r.Cells)})
	}
}

func (p *Repeats) addHeader(header Row) {
	p.add(header)
	if header.hasNumbers() {
		return
	}
	p.names = map[string]bool{}
	for j := range header.Cells {
		name := header.Cell(j)
		p.names[string(name)] = true
		if len(name) > 0 {
			p.initials[name[0]] = true
		}
	}
}

// Has reports whether a record is one of the lines. It is asked of every row, so it looks at one cell first.
func (p *Repeats) Has(cells [][]byte) bool {
	if p.lines == nil {
		return false
	}
	lead := leadOf(cells)
	for _, line := range p.lines {
		if len(lead) == len(line.lead) && bytes.EqualFold(lead, line.lead) && sameCells(cells, line.cells) {
			return true
		}
	}
	return false
}

// IsReordered reports whether a record that is not the header has all its names and no others.
func (p *Repeats) IsReordered(cells [][]byte) bool {
	if len(p.names) < 2 || len(cells[0]) > 0 && !p.initials[cells[0][0]] {
		return false
	}
	if slices.ContainsFunc(cells, func(cell []byte) bool { return isFilled(cell) && !p.names[string(bytes.TrimSpace(cell))] }) {
		return false
	}
	seen := map[string]bool{}
	for _, cell := range cells {
		seen[string(bytes.TrimSpace(cell))] = true
	}
	return len(seen) == len(p.names)
}

// leadOf returns the first cell that is not empty, less its outer spaces.
func leadOf(cells [][]byte) []byte {
	for _, cell := range cells {
		if lead := bytes.TrimSpace(cell); len(lead) > 0 {
			return lead
		}
	}
	return nil
}
