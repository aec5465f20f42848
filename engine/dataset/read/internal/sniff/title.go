package sniff

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// sheetError matches what a spreadsheet writes for a formula that fails.
var sheetError = regexp.MustCompile(`^#(N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)`)

// IsComment reports whether a line opens as a comment does.
func IsComment(text []byte) bool {
	// Every row is asked about, and digits and letters come after all the marks.
	if len(text) > 0 && text[0] > '/' {
		return false
	}
	text = bytes.TrimLeft(text, " \t")
	opens := func(mark string) bool { return bytes.HasPrefix(text, []byte(mark)) }
	return opens("#") && !sheetError.Match(text) || opens("%") || opens("//")
}

// IsRemark reports whether a comment's mark stands alone, as it does not in a
// row whose first cell is "#12".
func IsRemark(text []byte) bool {
	words := bytes.Fields(text)
	return len(words) > 0 && len(bytes.Trim(words[0], "#%/")) == 0
}

func (r Row) isComment() bool {
	return !r.tagged && IsComment(r.Text) && (IsRemark(r.Text) || !slices.ContainsFunc(r.Cells[1:], spelling.IsNumeric))
}

// markTagged finds the rows whose first column has cells such as #ff0000. Without
// numbers, they differ from comments only in making up most of the sample, to its end.
func markTagged(rows []Row) {
	var tagged []int
	for at, r := range rows {
		if len(r.Cells) > 1 && len(r.Cells) == len(rows[len(rows)-1].Cells) && IsComment(r.Text) && !IsRemark(r.Cells[0]) {
			tagged = append(tagged, at)
		}
	}
	if 2*len(tagged) <= len(rows) || tagged[len(tagged)-1] != len(rows)-1 {
		return
	}
	for _, at := range tagged {
		rows[at].tagged = true
	}
}

func (r Row) count() (words, numbers int) {
	for _, cell := range r.Cells {
		if spelling.IsNumeric(cell) {
			numbers++
		} else if isWord(cell) {
			words++
		}
	}
	return words, numbers
}

func (r Row) hasNumbers() bool { return slices.ContainsFunc(r.Cells, isQuantity) }

func (r Row) hasAmounts() bool {
	return slices.ContainsFunc(r.Cells, func(cell []byte) bool { return shapeOf(cell) == amountShape })
}

// extent is the columns that a table's rows take up.
type extent struct {
	// width is the usual number of cells.
	width int
	// first and end bound those that are not empty in every row.
	first, end int
}

func extentOf(rows []Row) extent {
	e := extent{width: usualWidth(rows)}
	e.first = e.width
	for _, r := range rows {
		if len(r.Cells) == e.width && !r.isComment() {
			e.first, e.end = min(e.first, slices.IndexFunc(r.Cells, isFilled)), max(e.end, FilledWidth(r.Cells))
		}
	}
	return e
}

// usualWidth is the commonest number of cells; of equally common ones, the
// earliest. Lone words do not count, since a title may be longer than its table.
func usualWidth(rows []Row) int {
	counts, usual := map[int]int{}, 0
	for _, r := range rows {
		if !r.isComment() && (len(r.Cells) > 1 || r.hasNumbers() || len(rows[len(rows)-1].Cells) == 1) {
			counts[len(r.Cells)]++
		}
	}
	for _, r := range rows {
		if counts[len(r.Cells)] > counts[usual] {
			usual = len(r.Cells)
		}
	}
	return usual
}

// tableTop finds the first row that is not a title or a comment.
func tableTop(rows []Row, isCategory func([]byte) bool) int {
	e, last := extentOf(rows), rows[len(rows)-1]
	for at, r := range rows[:len(rows)-1] {
		headerFollows := func() bool {
			next := rows[at+1]
			if next.hasAmounts() && last.hasAmounts() {
				return false
			}
			if last.hasNumbers() {
				return !slices.ContainsFunc(next.Cells, spelling.IsNumeric) && !next.hasUnitsFor(r)
			}
			return newTopRow(next, rows[at+2:]).provesNames()
		}
		if r.isComment() {
			continue
		}
		if !e.isTitle(r, headerFollows) || e.hasOnlyGapsToShow(r, rows[at+1:], isCategory) && !headerFollows() {
			return at
		}
	}
	return len(rows) - 1
}

// hasOnlyGapsToShow reports a row that looks like a title only for its gaps: it has
// the table's width, and its first cell is like those below it.
func (e extent) hasOnlyGapsToShow(r Row, below []Row, isCategory func([]byte) bool) bool {
	if len(r.Cells) != e.width || e.first >= e.width {
		return false
	}
	var first column
	for _, other := range below {
		first.add(other.Cell(e.first))
	}
	return first.fits(r.Cell(e.first)) || isCategory(r.Cell(e.first))
}

// isTitle never holds for a row that is mostly numbers, so a ragged first row
// is an error and is not passed over.
func (e extent) isTitle(r Row, headerFollows func() bool) bool {
	words, numbers := r.count()
	columns, end := e.end-e.first, FilledWidth(r.Cells)
	switch {
	case words == 0 || words < numbers:
		return false
	case end > e.width || len(r.Cells) < e.end-1:
		return true
	case words == 1 && end <= e.first+1 && columns > 1:
		return true
	}
	// What is left might be a header, with R's or pandas's gap above the index.
	return (columns == 1 || len(r.Cells) < e.end || 2*(words+numbers) <= columns) && headerFollows()
}
