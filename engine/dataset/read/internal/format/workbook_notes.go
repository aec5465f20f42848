package format

import (
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

const (
	// mostRowsOfNotes keeps a long table of text from passing for notes.
	mostRowsOfNotes = 500
	// headerSearchRows is how far down a later sheet its header is looked for.
	headerSearchRows = 20
)

// firstSheetOfData passes over empty sheets and those of notes. If all are notes, it takes the first.
func (w *workbook) firstSheetOfData(names []string) (*sheet, error) {
	var first *sheet
	var passed []string
	headers := laterHeaders{book: w.book, bySheet: map[string][]string{}}
	for at, name := range names {
		s, err := w.checkedSheet(name)
		if err != nil {
			return nil, err
		}
		if len(s.rows) == 0 {
			continue
		}
		if !w.holdsNotes(s, headers, names[at+1:]) {
			if passed != nil {
				w.in.Noticef("passed over for holding notes: sheet %s of %s", quote.List(passed...), w.in.Name)
			}
			return s, nil
		}
		if first == nil {
			first = s
		}
		passed = append(passed, name)
	}
	if first == nil {
		return nil, w.in.NoRows()
	}
	return first, nil
}

// holdsNotes is true of a short sheet that is mostly text, if it has no column of
// numbers or categories and few repeats, or if it is a dictionary of a later sheet's columns.
func (w *workbook) holdsNotes(s *sheet, headers laterHeaders, later []string) bool {
	if len(s.rows) > mostRowsOfNotes || w.namesKnownColumns(s) {
		return false
	}
	columns := censusOf(s.rows)
	cells, numbers, distinct := 0, 0, 0
	for _, column := range columns {
		cells += column.cells
		numbers += column.numbers
		distinct += len(column.distinct)
	}
	if 2*numbers > cells {
		return false
	}
	// A table of categories has no numbers either, but its cells repeat.
	if !slices.ContainsFunc(columns, columnCensus.holdsValues) && 2*distinct > cells {
		return true
	}
	return slices.ContainsFunc(later, func(name string) bool {
		header := headers.of(name)
		return slices.ContainsFunc(columns, func(column columnCensus) bool { return column.lists(header) })
	})
}

// namesKnownColumns reports whether a row names all the columns of the model, or
// of an earlier file. The few rows to be answered may look like notes otherwise.
func (w *workbook) namesKnownColumns(s *sheet) bool {
	var known []string
	if w.in.Like != nil {
		known = w.in.Like.Names()
	} else if w.in.First != nil {
		known = w.in.First.Columns
	}
	return known != nil && slices.ContainsFunc(s.rows, func(row []string) bool {
		index := spelling.NewIndex(row)
		return !slices.ContainsFunc(known, func(name string) bool {
			_, found := index.Find(name)
			return !found
		})
	})
}

// columnCensus counts the filled cells of a column.
type columnCensus struct {
	cells, numbers int
	// distinct is by spelling.Key.
	distinct map[string]bool
}

func censusOf(rows [][]string) (columns []columnCensus) {
	for _, row := range rows {
		for j, cell := range row {
			if j == len(columns) {
				columns = append(columns, columnCensus{distinct: map[string]bool{}})
			}
			if spelling.IsMissing(strings.TrimSpace(cell)) {
				continue
			}
			columns[j].cells++
			columns[j].distinct[spelling.Key(cell)] = true
			if isNumberCell(cell) {
				columns[j].numbers++
			}
		}
	}
	return columns
}

func isNumberCell(cell string) bool {
	return spelling.IsNumeric([]byte(cell)) || spelling.IsAmount([]byte(strings.TrimSpace(cell)))
}

// holdsValues reports a column of numbers or categories. A lone year or version is not one.
func (c columnCensus) holdsValues() bool {
	const leastRepeats = 5
	return c.numbers > 1 && 2*c.numbers > c.cells || c.cells >= leastRepeats*max(2, len(c.distinct))
}

// lists reports whether the column has most of a header's names, and they are at least half of its cells.
func (c columnCensus) lists(header []string) bool {
	found := 0
	for _, key := range header {
		if c.distinct[key] {
			found++
		}
	}
	return found > 1 && 2*found > len(header) && 2*found >= c.cells
}

// laterHeaders looks only at the top of a sheet, and only once.
type laterHeaders struct {
	book    *excelize.File
	bySheet map[string][]string
}

// of returns the keys of the words in the first row that has the most. A fault
// ends the search, and is reported if the sheet is then read.
func (h laterHeaders) of(name string) []string {
	header, known := h.bySheet[name]
	if known {
		return header
	}
	cursor, err := h.book.Rows(name)
	if err != nil {
		return nil
	}
	defer func() { _ = cursor.Close() }()
	for line := 0; line < headerSearchRows && cursor.Next(); line++ {
		cells, err := cursor.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			break
		}
		var words []string
		for _, cell := range cells {
			if isFilledCell(cell) && !isNumberCell(cell) {
				words = append(words, spelling.Key(cell))
			}
		}
		if len(words) > len(header) {
			header = words
		}
	}
	h.bySheet[name] = header
	return header
}
