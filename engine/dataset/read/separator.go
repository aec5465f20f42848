package read

import (
	"bytes"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// separator is the character between cells.
type separator byte

// spaces stands for any run of spaces and tabs.
const spaces separator = ' '

func namedSeparator(name string) (s separator, known bool) {
	switch name {
	case "tab", `\t`:
		return '\t', true
	case "space":
		return spaces, true
	}
	if len(name) != 1 || name == `"` {
		return 0, false
	}
	return separator(name[0]), true
}

// split appends a record's cells to dst. encoding/csv would allocate for each
// row, and knows neither runs of spaces nor spaces after a closing quote.
func (s separator) split(dst [][]byte, text []byte) [][]byte {
	if s == spaces {
		text = bytes.TrimRight(text, " \t")
	}
	quotes := bytes.IndexByte(text, '"') >= 0
	for {
		for s == spaces && len(text) > 0 && s.is(text[0]) {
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

func (s separator) is(c byte) bool { return c == byte(s) || s == spaces && c == '\t' }

// quotedCell returns the first cell and its end if quotes enclose it, else 0.
func (s separator) quotedCell(text []byte) (cell []byte, end int) {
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

// row is a record of the sample, cut into cells.
type row struct {
	record
	cells [][]byte
}

// rows cuts records into cells, and passes over those with only empty ones.
func (s separator) rows(sample []record) (rows []row) {
	for _, r := range sample {
		if cells := s.split(nil, r.text); filledWidth(cells) > 0 {
			rows = append(rows, row{r, cells})
		}
	}
	return rows
}

func isFilled(cell []byte) bool { return len(bytes.TrimSpace(cell)) > 0 }

// filledWidth counts the cells up to the last that is not empty.
func filledWidth(cells [][]byte) int {
	width := len(cells)
	for width > 0 && !isFilled(cells[width-1]) {
		width--
	}
	return width
}

// findSeparator takes the first that cuts the rows evenly and frees most of the
// digits that any of them frees as numbers. Commas come after tabs and
// semicolons because they may be decimal marks.
func findSeparator(sample []record) separator {
	candidates := []separator{'\t', ';', ',', '|', spaces}
	freed := make([]int, len(candidates))
	for k, s := range candidates {
		digits, mostlyNumbers := freedDigits(s.rows(sample))
		// Spaces are also found in prose, and so are a few numbers.
		if s == spaces && !mostlyNumbers && (digits == 0 || slices.Max(freed[:k]) >= 0) {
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
func freedDigits(rows []row) (digits int, mostlyNumbers bool) {
	width := usualWidth(rows)
	cells := 0
	numbers := 0
	if width < 2 {
		return -1, false
	}
	for _, r := range rows {
		for _, cell := range r.cells {
			cells++
			if len(r.cells) != width || !spelling.IsNumeric(cell) {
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
