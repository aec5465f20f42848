package sniff

import (
	"bytes"
	"slices"
	"strings"

	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/fileout"
)

// Separator is the character between cells.
type Separator byte

// Spaces stands for any run of spaces and tabs.
const Spaces Separator = ' '

// NamedSeparator reads the option that names a separator.
func NamedSeparator(name string) (s Separator, known bool) {
	switch name {
	case "tab", `\t`:
		return '\t', true
	case "space":
		return Spaces, true
	}
	if len(name) != 1 || name == `"` {
		return 0, false
	}
	return Separator(name[0]), true
}

// Split appends a record's cells to dst. encoding/csv would allocate for each
// row, and knows neither runs of spaces nor spaces after a closing quote.
func (s Separator) Split(dst [][]byte, text []byte) [][]byte {
	if s == Spaces {
		text = bytes.TrimRight(text, " \t")
	}
	quotes := bytes.IndexByte(text, '"') >= 0
	if !quotes && s != Spaces {
		return s.splitPlain(dst, text)
	}
	for {
		for s == Spaces && len(text) > 0 && s.is(text[0]) {
			text = text[1:]
		}
		cell, end := []byte(nil), 0
		if quotes {
			cell, end = s.quotedCell(text)
		}
		if end == 0 {
			for end < len(text) && !s.is(text[end]) {
				end++
			}
			cell = text[:end]
		}
		dst = append(dst, cell)
		if end == len(text) {
			return dst
		}
		text = text[end+1:]
	}
}

// splitPlain is the quick way for most records.
func (s Separator) splitPlain(dst [][]byte, text []byte) [][]byte {
	start := 0
	for at, c := range text {
		if c == byte(s) {
			dst = append(dst, text[start:at])
			start = at + 1
		}
	}
	return append(dst, text[start:])
}

func (s Separator) is(c byte) bool { return c == byte(s) || s == Spaces && c == '\t' }

// quotedCell returns the first cell and its end if quotes enclose it, else 0.
func (s Separator) quotedCell(text []byte) (cell []byte, end int) {
	inner, opens := bytes.CutPrefix(bytes.TrimLeft(text, " "), []byte(`"`))
	if !opens {
		return nil, 0
	}
	length := closingQuote(inner)
	if length < 0 {
		return nil, 0
	}
	for end = len(text) - len(inner) + length + 1; end < len(text) && !s.is(text[end]); end++ {
		if text[end] != ' ' {
			return nil, 0
		}
	}
	cell = inner[:length]
	if bytes.IndexByte(cell, '"') >= 0 {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell, end
}

// Row is a record of the sample, cut into cells.
type Row struct {
	Record
	Cells [][]byte
	// tagged says that the row opens with a cell such as #ff0000, and is no comment.
	tagged bool
}

// Cell returns a cell less its outer spaces, or nil if the row is too short.
func (r Row) Cell(j int) []byte {
	if j < len(r.Cells) {
		return bytes.TrimSpace(r.Cells[j])
	}
	return nil
}

// CellText is a cell without its outer spaces, or the guard against formulas.
func CellText(cell []byte) string { return fileout.Unguard(strings.TrimSpace(string(cell))) }

// Rows cuts records into cells, and passes over those with only empty ones.
func (s Separator) Rows(sample []Record) (rows []Row) {
	for _, r := range sample {
		if cells := s.Split(nil, r.Text); FilledWidth(cells) > 0 {
			rows = append(rows, Row{Record: r, Cells: cells})
		}
	}
	if s != Spaces {
		markTagged(rows)
	}
	return rows
}

// tableRows is Rows for a sample whose tabs may be doubled.
func (s Separator) tableRows(sample []Record) ([]Row, DoubledTabs) {
	rows := s.Rows(sample)
	if s != '\t' {
		return rows, DoubledTabs{}
	}
	tabs := findDoubledTabs(rows)
	return tabs.mendRows(rows), tabs
}

func isFilled(cell []byte) bool { return len(bytes.TrimSpace(cell)) > 0 }

// FilledWidth counts the cells up to the last that is not empty.
func FilledWidth(cells [][]byte) int {
	width := len(cells)
	for width > 0 && !isFilled(cells[width-1]) {
		width--
	}
	return width
}

// FindSeparator takes the first that cuts the rows evenly and frees most of the
// digits that any of them frees as numbers. Commas come after tabs and
// semicolons because they may be decimal marks.
func FindSeparator(sample []Record) Separator {
	var cuts []cut
	for _, s := range []Separator{'\t', ';', ',', '|'} {
		if c := cutWith(s, sample); c.width > 1 {
			cuts = append(cuts, c)
		}
	}
	if spaces := cutWith(Spaces, sample); spaces.width > 1 && spaces.separatesCells(cuts) {
		cuts = append(cuts, spaces)
	}
	mostDigits := 0
	for _, c := range cuts {
		mostDigits = max(mostDigits, c.digits)
	}
	// In a table of only text, a separator that few rows have is part of their cells.
	if mostDigits == 0 && len(cuts) > 0 {
		return slices.MaxFunc(cuts, func(a, b cut) int { return a.evenRows - b.evenRows }).separator
	}
	for _, c := range cuts {
		if 3*c.digits > 2*mostDigits {
			return c.separator
		}
	}
	return ','
}

// cut is what a separator makes of the sample.
type cut struct {
	separator Separator
	// width is the usual number of cells, and evenRows have it.
	width, evenRows int
	rows, cells     int
	// numbers counts those in the even rows, and digits counts theirs.
	numbers, digits int
}

func cutWith(s Separator, sample []Record) cut {
	occurs := func(r Record) bool {
		return bytes.IndexByte(r.Text, byte(s)) >= 0 || s == Spaces && bytes.IndexByte(r.Text, '\t') >= 0
	}
	if !slices.ContainsFunc(sample, occurs) {
		return cut{}
	}
	rows, _ := s.tableRows(sample)
	rows = aboveNotes(rows)
	c := cut{separator: s, width: usualWidth(rows), rows: len(rows)}
	if c.width < 2 {
		return c
	}
	for _, r := range rows {
		c.cells += len(r.Cells)
		if len(r.Cells) == c.width {
			c.addEvenRow(r)
		}
	}
	return c
}

func (c *cut) addEvenRow(r Row) {
	c.evenRows++
	for _, cell := range r.Cells {
		if !isQuantity(cell) {
			continue
		}
		c.numbers++
		for _, character := range cell {
			if spelling.IsDigit(character) {
				c.digits++
			}
		}
	}
}

// separatesCells asks more of spaces than of the other separators, since they
// are also found within cells, and so are a few numbers.
func (c cut) separatesCells(others []cut) bool {
	const leastWidth, leastRows = 3, 10
	switch {
	case slices.ContainsFunc(others, func(other cut) bool { return other.evenRows >= c.evenRows && other.evenRows == other.rows }):
		return 2*c.numbers > c.cells
	case len(others) > 0:
		return 2*c.numbers >= c.cells
	}
	return c.digits > 0 || c.evenRows == c.rows && (c.width >= leastWidth && c.rows > 2 || c.rows >= leastRows)
}
