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
	in        *input.File
	separator Separator
}

// findHeader parts a table's rows into its header, if any, and its body.
func (f headerFinder) findHeader(title, rows []Row) (header *Row, body []Row, err error) {
	if f.Header == "no" {
		return nil, rows, nil
	}
	top := newTopRow(rows[0], rows[1:])
	if len(title) > 0 && f.isHeadedByHash(title[len(title)-1], top) {
		hashed := title[len(title)-1]
		hashed.Cells = slices.Concat([][]byte{[]byte(f.HashName)}, hashed.Cells[1:])
		return &hashed, rows, nil
	}
	named, err := f.isHeader(top)
	switch {
	case err != nil:
		return nil, nil, err
	case named:
		return &rows[0], rows[1:], nil
	case len(title) > 0:
		header, err = f.headerInTitle(title[len(title)-1], rows)
	}
	if header == nil && err == nil && f.Header == "yes" {
		header, rows = &rows[0], rows[1:]
	}
	if header == nil && err == nil && !f.ColumnsKnown {
		f.in.Noticef("%s has no header, so its columns are called x1, x2 and so on; if line %d names them, give "+option.Header+" yes", f.in.Name, rows[0].Line)
	}
	return header, rows, err
}

// isHeadedByHash reports whether the line above a table, which opens as a comment
// does, is a header whose first column is called "#".
func (f headerFinder) isHeadedByHash(above Row, top topRow) bool {
	rows := append([]Row{top.Row}, top.below...)
	if string(above.Cell(0)) != "#" || FilledWidth(above.Cells) != extentOf(rows).end || len(above.Cells) < 2 {
		return false
	}
	if f.separator == Spaces {
		// Any comment of the right length looks like this.
		return countsRows(rows) && (!f.ColumnsKnown || f.NamesAColumn(above.texts()))
	}
	headerFollows := f.NamesAColumn(top.texts()) || top.provesNames() && !top.hasOnlyUnits()
	return !headerFollows
}

// headerInTitle looks at the line above a table that seems to have no header.
// NumPy writes its header as a comment, and a name such as "% fat" looks like one.
func (f headerFinder) headerInTitle(above Row, body []Row) (*Row, error) {
	s, width := f.separator, extentOf(body).end
	if above.isComment() {
		if above.Text[0] != '%' || s == Spaces {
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
	// R's write.table gives a single column a header of one cell.
	if len(above.Cells) == 1 && above.Text[0] == '"' && body[0].Text[0] == '"' && hasRowNames(1, body) {
		return &above, nil
	}
	if s == ',' && width == 2 && f.Separator == "" && !slices.ContainsFunc(body, func(r Row) bool { return bytes.ContainsAny(r.Text, ". ") }) {
		return nil, f.in.Errorf(body[0].Line, "%s may be two columns, or one with a decimal comma: give "+option.Separator+" , for two or "+option.Separator+" ';' for one", quote.List(string(body[0].Text)))
	}
	return nil, nil
}

// isHeader judges the first row against those below it.
func (f headerFinder) isHeader(top topRow) (bool, error) {
	words, numbers := top.count()
	switch {
	case f.NamesAColumn(top.texts()):
		return true, nil
	case numbers == 0:
		return f.isHeaderOfWords(top, words)
	case len(top.below) == 0 || f.Header != "":
		return false, nil
	}
	numbered := f.numbered(top)
	signs := numbered.signs()
	if f.ColumnsKnown {
		// A header would most likely have had the known names, and new rows may well be outliers.
		signs--
	}
	odd := f.unknownWords(top.oddWords())
	switch {
	case numbered.countsEvenly() || signs >= signsOfHeader:
		f.in.Noticef("took the numbers on line %d of %s as the columns' names; if they are data, give "+option.Header+" no", top.Line, f.in.Name)
		return true, nil
	case len(odd) > numbers:
		return true, nil
	case len(odd) > 0:
		return false, f.in.Errorf(top.Line, "the line has numbers like a row, but %s like a header: correct it, or give "+option.Header+" yes or "+option.Header+" no", quote.List(odd...))
	case signs >= signsToAsk:
		return false, f.in.Errorf(top.Line, "the line is unlike the rows below it, so its numbers may be the columns' names: give "+option.Header+" yes or "+option.Header+" no")
	}
	return false, nil
}

// isHeaderOfWords judges a first row that has no numbers.
func (f headerFinder) isHeaderOfWords(top topRow, words int) (bool, error) {
	texts := top.texts()
	hasCategories := len(f.unknownWords(texts)) < len(texts)
	hasWords := slices.ContainsFunc(top.Cells, func(cell []byte) bool { return shapeOf(cell) == wordShape })
	hasOthers := slices.ContainsFunc(top.Cells, func(cell []byte) bool { return isFilled(cell) && shapeOf(cell) != wordShape })
	clashes, fitting := len(top.clashes()), top.fitting()
	switch {
	case words == 0 || len(top.below) == 0 && hasOthers && f.Header == "":
		return false, nil
	case f.Header == "yes":
		return top.hasNames(), nil
	case hasCategories || !top.hasNames() || !hasWords && clashes == 0:
		return false, nil
	case clashes > 0 && fitting > clashes || top.copiesAbound() && (clashes == 0 || fitting > 0):
		return false, f.in.Errorf(top.Line, "the line has words like a header, but they come again below it as a row's would: give "+option.Header+" yes or "+option.Header+" no")
	case len(top.below) > 0 && (!top.provesNames() || clashes == 0 && fitting > 0):
		f.in.Noticef("took line %d of %s as the header; if it is a row, give "+option.Header+" no", top.Line, f.in.Name)
	}
	return true, nil
}

// unknownWords leaves out the categories and classes of the model, if there is one.
func (f headerFinder) unknownWords(texts []string) []string {
	if f.IsCategory == nil {
		return texts
	}
	return slices.DeleteFunc(slices.Clone(texts), f.IsCategory)
}

func (f headerFinder) numbered(top topRow) numberedRow {
	const enoughCells = 2000
	rows := top.below[:min(len(top.below), 1+enoughCells/len(top.Cells))]
	return newNumberedRow(top, FindNotation(rows, f.separator, f.Decimal))
}

// standsOut reports whether a header is so unlike the rows that a copy of it cannot be one.
func (f headerFinder) standsOut(header Row, body []Row) bool {
	const enoughRows = 100
	top := newTopRow(header, body[:min(len(body), enoughRows)])
	if len(header.Cells) == 1 {
		return top.columns[0].shape().isValue() && shapeOf(header.Cells[0]) == wordShape
	}
	for j, cell := range header.Cells {
		if s := shapeOf(cell); s != gapShape && s != numberShape && !top.columns[j].fits(cell) {
			return true
		}
	}
	numbered := f.numbered(top)
	return numbered.signs() >= signsToAsk || len(numbered.at) > 1 && numbered.isWholeAboveFractions()
}

// headingOf names the columns. Row names start again after a repeated header, so firstPage ends there.
func (f headerFinder) headingOf(header *Row, body, firstPage []Row) (Heading, error) {
	if header == nil {
		return UnnamedHeading(max(1, extentOf(body).end)), nil
	}
	cells := header.Cells[:max(FilledWidth(header.Cells), min(len(header.Cells), extentOf(body).end))]
	if hasRowNames(len(header.Cells), firstPage) {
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
