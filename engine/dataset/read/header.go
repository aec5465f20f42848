package read

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/selector"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/option"
)

// findHeader parts a table's rows into its header, if any, and its body.
func (in *input) findHeader(title, rows []row, s separator) (header *row, body []row, err error) {
	if in.options.Header == "no" {
		return nil, rows, nil
	}
	named, err := in.isHeader(rows[0], rows[1:])
	switch {
	case err != nil:
		return nil, nil, err
	case named:
		return &rows[0], rows[1:], nil
	case len(title) > 0:
		header, err = in.headerInTitle(title[len(title)-1], rows, s)
	}
	if header == nil && err == nil && in.options.Header == "yes" {
		header, rows = &rows[0], rows[1:]
	}
	if header == nil && err == nil && in.options.Like == nil && in.pass.roles == nil {
		in.noticef("%s has no header, so its columns are called x1, x2 and so on; if line %d names them, give "+option.Header+" yes", in.name, rows[0].line)
	}
	return header, rows, err
}

// headerInTitle looks at the line above a table that seems to have no header.
// NumPy writes its header as a comment, and a name such as "% fat" looks like one.
func (in *input) headerInTitle(above row, body []row, s separator) (*row, error) {
	width := extentOf(body).end
	if above.isComment() {
		// A column of row numbers may be called "#".
		if s != spaces && string(cellAt(above, 0)) == "#" {
			above.cells = slices.Concat([][]byte{in.nameOfHashColumn()}, above.cells[1:])
		} else if above.text[0] != '%' || s == spaces {
			above.cells = s.split(nil, bytes.TrimLeft(above.text, "#%/ \t"))
		}
		if _, numbers := above.count(); filledWidth(above.cells) == width && numbers == 0 {
			return &above, nil
		}
		return nil, nil
	}
	if filledWidth(above.cells) > 1 && s != spaces {
		return nil, in.errorf(above.line, "the header has %d cells but the rows have %d: correct it, or if it is a title give "+option.SkipLines+" %d",
			filledWidth(above.cells), width, above.line)
	}
	if s == ',' && width == 2 && in.options.Separator == "" && !slices.ContainsFunc(body, func(r row) bool { return bytes.ContainsAny(r.text, ". ") }) {
		return nil, in.errorf(body[0].line, "%s may be two columns, or one with a decimal comma: give "+option.Separator+" , for two or "+option.Separator+" ';' for one", quote.List(string(body[0].text)))
	}
	return nil, nil
}

// nameOfHashColumn is empty for a saved model that knows the column by a made-up name.
func (in *input) nameOfHashColumn() []byte {
	if like := in.options.Like; like != nil && !like.Unnamed && (like.IDColumn == madeUpName(0) || like.Columns[0].Name == madeUpName(0)) {
		return nil
	}
	return []byte("#")
}

// isHeader judges the first row against those below it.
func (in *input) isHeader(first row, below []row) (bool, error) {
	words, numbers := first.count()
	if numbers == 0 && words > 0 && !recurs(first, below) || in.namesAColumn(first) {
		return true, nil
	}
	if len(below) == 0 || in.options.Header != "" {
		return false, nil
	}
	if numbersColumns(first, below) {
		in.noticef("took the numbers on line %d of %s as the columns' names; if they are data, give "+option.Header+" no", first.line, in.name)
		return true, nil
	}
	odd := oddWords(first, below)
	if len(odd) > numbers {
		return true, nil
	}
	if odd != nil {
		return false, in.errorf(first.line, "the line has numbers like a row, but %s like a header: correct it, or give "+option.Header+" yes or "+option.Header+" no", quote.List(odd...))
	}
	return false, nil
}

// namesAColumn reports whether a row holds a name that the options or the model use.
func (in *input) namesAColumn(r row) bool {
	o := in.options
	names := slices.Concat([]string{o.Label, o.ID}, o.Columns, o.Ignore, o.Categorical, o.AnchorColumns, o.Keep)
	cells := make(selector.Names, len(r.cells))
	for j, cell := range r.cells {
		cells[j] = cellText(cell)
	}
	if first := in.pass.roles; first != nil && first.named {
		if slices.Equal(cells, first.names) {
			return true
		}
		names = append(names, first.names[first.features[0]])
	}
	if o.Like != nil {
		want := o.Like.Names()
		if len(cells) >= len(want) && !slices.ContainsFunc(want[:min(len(want), 64)], func(name string) bool { return !slices.Contains(cells, name) }) {
			return true
		}
		names = append(names, o.Like.LabelColumn, o.Like.IDColumn, want[0])
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && !spelling.IsNumeric([]byte(name)) && cells.Called(name) != nil
	})
}

func cellAt(r row, j int) []byte {
	if j < len(r.cells) {
		return bytes.TrimSpace(r.cells[j])
	}
	return nil
}

// recurs reports whether every word of the first row comes again in its
// column, as categories do, among rows that are not just repeated headers.
func recurs(first row, below []row) bool {
	for j := range first.cells {
		if !slices.ContainsFunc(below, func(r row) bool {
			return bytes.Equal(cellAt(r, j), cellAt(first, j)) && !bytes.Equal(r.text, first.text)
		}) {
			return false
		}
	}
	return true
}

// oddWords finds the words of the first row that stand above numbers, or above
// a few categories of which they are not one.
func oddWords(first row, below []row) (odd []string) {
	const leastRepeats = 10
	for j := range first.cells {
		if !isWord(first.cells[j]) {
			continue
		}
		numbers, seen := 0, map[string]bool{}
		for _, r := range below {
			seen[foldedLabel(cellAt(r, j))] = true
			if spelling.IsNumeric(cellAt(r, j)) {
				numbers++
			}
		}
		if 2*numbers > len(below) || !seen[foldedLabel(cellAt(first, j))] && len(below) >= leastRepeats*len(seen) && len(seen) > 1 {
			odd = append(odd, cellText(first.cells[j]))
		}
	}
	return odd
}

func foldedLabel(cell []byte) string { return spelling.Key(string(cell)) }

// numbersColumns reports whether the first row counts up evenly, as pandas's
// default names, years and wavelengths do, above rows that are not like that.
func numbersColumns(first row, below []row) bool {
	var counted []int
	unlike := 0
	for j := range first.cells {
		cell := cellAt(first, j)
		if n, err := strconv.Atoi(string(cell)); err == nil {
			counted = append(counted, n)
			if _, err := strconv.Atoi(string(cellAt(below[0], j))); err != nil {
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
	indexed := len(cellAt(first, 0)) == 0 && string(cellAt(below[0], 0)) == "0"
	underLast, _ := spelling.Notation{}.Parse(cellAt(below[0], len(first.cells)-1))
	years := isYear(float64(counted[0])) && isYear(float64(counted[len(counted)-1])) && !isYear(underLast)
	return years || fromZero && (indexed || len(counted) >= tooLongForChance) || 2*unlike > len(counted) && (fromZero || len(counted) > 2)
}

func isYear(value float64) bool { return value >= 1900 && value <= 2100 }

// headingOf names the columns.
func (in *input) headingOf(header *row, body []row) (heading, error) {
	if header == nil {
		return unnamedHeading(max(1, extentOf(body).end)), nil
	}
	cells := header.cells[:max(filledWidth(header.cells), min(len(header.cells), extentOf(body).end))]
	if hasRowNames(len(header.cells), body) {
		cells = slices.Concat([][]byte{nil}, cells)
	}
	return in.declaredHeading(header.line, cells, len(cells))
}

// declaredHeading reads a line that should name so many columns.
func (in *input) declaredHeading(line int, cells [][]byte, width int) (heading, error) {
	if len(cells) != width {
		return heading{}, in.errorf(line, "there are %d names for %d columns: give each column one", len(cells), width)
	}
	names := make([]string, len(cells))
	for j, cell := range cells {
		if !utf8.Valid(cell) {
			return heading{}, in.notUnicode(line, j, cell)
		}
		names[j] = cellText(cell)
	}
	return namedHeading(names), nil
}

// hasRowNames recognises R's write.table, which gives its first column, of row
// names or rising row numbers, no cell in the header.
func hasRowNames(headerWidth int, body []row) bool {
	seen, last := map[string]bool{}, 0
	for _, r := range body {
		name := string(cellAt(r, 0))
		n, err := strconv.Atoi(name)
		quoted := r.text[0] == '"'
		if len(r.cells) != headerWidth+1 || seen[name] || !quoted && (err == nil && n != last+1 || err != nil && spelling.IsNumeric(r.cells[0])) {
			return false
		}
		seen[name], last = true, n
	}
	return len(body) > 1 && extentOf(body).end > headerWidth
}
