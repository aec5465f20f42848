package sniff

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// headerFinder decides which line, if any, names a table's columns.
type headerFinder struct {
	Options
	in *input.File
}

// findHeader parts a table's rows into its header, if any, and its body.
func (f headerFinder) findHeader(title, rows []Row, s Separator) (header *Row, body []Row, err error) {
	if f.Header == "no" {
		return nil, rows, nil
	}
	named, err := f.isHeader(rows[0], rows[1:])
	switch {
	case err != nil:
		return nil, nil, err
	case named:
		return &rows[0], rows[1:], nil
	case len(title) > 0:
		header, err = f.headerInTitle(title[len(title)-1], rows, s)
	}
	if header == nil && err == nil && f.Header == "yes" {
		header, rows = &rows[0], rows[1:]
	}
	if header == nil && err == nil && !f.ColumnsKnown {
		f.in.Noticef("%s has no header, so its columns are called x1, x2 and so on; if line %d names them, give "+option.Header+" yes", f.in.Name, rows[0].Line)
	}
	return header, rows, err
}

// headerInTitle looks at the line above a table that seems to have no header.
// NumPy writes its header as a comment, and a name such as "% fat" looks like one.
func (f headerFinder) headerInTitle(above Row, body []Row, s Separator) (*Row, error) {
	width := extentOf(body).end
	if above.isComment() {
		// A column of row numbers may be called "#".
		if s != Spaces && string(above.Cell(0)) == "#" {
			above.Cells = slices.Concat([][]byte{[]byte(f.HashName)}, above.Cells[1:])
		} else if above.Text[0] != '%' || s == Spaces {
			above.Cells = s.Split(nil, bytes.TrimLeft(above.Text, "#%/ \t"))
		}
		if _, numbers := above.count(); FilledWidth(above.Cells) == width && numbers == 0 {
			return &above, nil
		}
		return nil, nil
	}
	if FilledWidth(above.Cells) > 1 && s != Spaces {
		return nil, f.in.Errorf(above.Line, "the header has %d cells but the rows have %d: correct it, or if it is a title give "+option.SkipLines+" %d",
			FilledWidth(above.Cells), width, above.Line)
	}
	if s == ',' && width == 2 && f.Separator == "" && !slices.ContainsFunc(body, func(r Row) bool { return bytes.ContainsAny(r.Text, ". ") }) {
		return nil, f.in.Errorf(body[0].Line, "%s may be two columns, or one with a decimal comma: give "+option.Separator+" , for two or "+option.Separator+" ';' for one", quote.List(string(body[0].Text)))
	}
	return nil, nil
}

// isHeader judges the first row against those below it.
func (f headerFinder) isHeader(first Row, below []Row) (bool, error) {
	words, numbers := first.count()
	if numbers == 0 && words > 0 && !recurs(first, below) || f.NamesAColumn(first.texts()) {
		return true, nil
	}
	if len(below) == 0 || f.Header != "" {
		return false, nil
	}
	if numbersColumns(first, below) {
		f.in.Noticef("took the numbers on line %d of %s as the columns' names; if they are data, give "+option.Header+" no", first.Line, f.in.Name)
		return true, nil
	}
	odd := oddWords(first, below)
	if len(odd) > numbers {
		return true, nil
	}
	if odd != nil {
		return false, f.in.Errorf(first.Line, "the line has numbers like a row, but %s like a header: correct it, or give "+option.Header+" yes or "+option.Header+" no", quote.List(odd...))
	}
	return false, nil
}

// recurs reports whether every word of the first row comes again in its
// column, as categories do, among rows that are not just repeated headers.
func recurs(first Row, below []Row) bool {
	for j := range first.Cells {
		if !slices.ContainsFunc(below, func(r Row) bool {
			return bytes.Equal(r.Cell(j), first.Cell(j)) && !bytes.Equal(r.Text, first.Text)
		}) {
			return false
		}
	}
	return true
}

// oddWords finds the words of the first row that stand above numbers, or above
// a few categories of which they are not one.
func oddWords(first Row, below []Row) (odd []string) {
	const leastRepeats = 10
	for j := range first.Cells {
		if !isWord(first.Cells[j]) {
			continue
		}
		numbers, seen := 0, map[string]bool{}
		for _, r := range below {
			seen[foldedLabel(r.Cell(j))] = true
			if spelling.IsNumeric(r.Cell(j)) {
				numbers++
			}
		}
		if 2*numbers > len(below) || !seen[foldedLabel(first.Cell(j))] && len(below) >= leastRepeats*len(seen) && len(seen) > 1 {
			odd = append(odd, CellText(first.Cells[j]))
		}
	}
	return odd
}

func foldedLabel(cell []byte) string { return spelling.Key(string(cell)) }

// numbersColumns reports whether the first row counts up evenly, as pandas's
// default names, years and wavelengths do, above rows that are not like that.
func numbersColumns(first Row, below []Row) bool {
	var counted []int
	unlike := 0
	for j := range first.Cells {
		cell := first.Cell(j)
		if n, err := strconv.Atoi(string(cell)); err == nil {
			counted = append(counted, n)
			if _, err := strconv.Atoi(string(below[0].Cell(j))); err != nil {
				unlike++
			}
		} else if spelling.IsNumeric(cell) {
			return false
		}
	}
	if len(counted) < 2 || counted[1] <= counted[0] {
		return false
	}
	for k, n := range counted {
		if n != counted[0]+k*(counted[1]-counted[0]) {
			return false
		}
	}
	const tooLongForChance = 8
	fromZero := counted[0] == 0 && counted[1] == 1
	indexed := len(first.Cell(0)) == 0 && string(below[0].Cell(0)) == "0"
	underLast, _ := spelling.Notation{}.Parse(below[0].Cell(len(first.Cells) - 1))
	years := isYear(float64(counted[0])) && isYear(float64(counted[len(counted)-1])) && !isYear(underLast)
	return years || fromZero && (indexed || len(counted) >= tooLongForChance) || 2*unlike > len(counted) && (fromZero || len(counted) > 2)
}

func isYear(value float64) bool { return value >= 1900 && value <= 2100 }

// headingOf names the columns.
func (f headerFinder) headingOf(header *Row, body []Row) (Heading, error) {
	if header == nil {
		return UnnamedHeading(max(1, extentOf(body).end)), nil
	}
	cells := header.Cells[:max(FilledWidth(header.Cells), min(len(header.Cells), extentOf(body).end))]
	if hasRowNames(len(header.Cells), body) {
		cells = slices.Concat([][]byte{nil}, cells)
	}
	return DeclaredHeading(f.in, header.Line, cells, len(cells))
}

// hasRowNames recognises R's write.table, which gives its first column, of row
// names or rising row numbers, no cell in the header.
func hasRowNames(headerWidth int, body []Row) bool {
	seen, last := map[string]bool{}, 0
	for _, r := range body {
		name := string(r.Cell(0))
		n, err := strconv.Atoi(name)
		quoted := r.Text[0] == '"'
		if len(r.Cells) != headerWidth+1 || seen[name] || !quoted && (err == nil && n != last+1 || err != nil && spelling.IsNumeric(r.Cells[0])) {
			return false
		}
		seen[name], last = true, n
	}
	return len(body) > 1 && extentOf(body).end > headerWidth
}

func (r Row) texts() []string {
	texts := make([]string, len(r.Cells))
	for j, cell := range r.Cells {
		texts[j] = CellText(cell)
	}
	return texts
}
