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
			rows = append(rows, Row{r, cells})
		}
	}
	return rows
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
	candidates := []Separator{'\t', ';', ',', '|', Spaces}
	freed := make([]int, len(candidates))
	for k, s := range candidates {
		digits, mostlyNumbers := freedDigits(s.Rows(sample))
		// Spaces are also found in prose, and so are a few numbers.
		if s == Spaces && !mostlyNumbers && (digits == 0 || slices.Max(freed[:k]) >= 0) {
			digits = -1
		}
		freed[k] = digits
	}
	most := slices.Max(freed)
	for k, s := range candidates {
		if freed[k] >= 0 && (freed[k] == most || 3*freed[k] > 2*most) {
			return s
		}
	}
	return ','
}

// freedDigits counts the digits of the cells that are numbers, in the rows of
// the usual width. It is -1 if that width is 1.
func freedDigits(rows []Row) (digits int, mostlyNumbers bool) {
	width := usualWidth(rows)
	cells := 0
	numbers := 0
	if width < 2 {
		return -1, false
	}
	for _, r := range rows {
		for _, cell := range r.Cells {
			cells++
			if len(r.Cells) != width || !spelling.IsNumeric(cell) {
				continue
			}
			numbers++
			for _, c := range cell {
				if spelling.IsDigit(c) {
					digits++
				}
			}
		}
	}
	return digits, 2*numbers >= cells
}
