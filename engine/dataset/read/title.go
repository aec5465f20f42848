package read

import (
	"bytes"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// isComment reports whether a line opens as a comment does.
func isComment(text []byte) bool {
	text = bytes.TrimLeft(text, " \t")
	opens := func(mark string) bool { return bytes.HasPrefix(text, []byte(mark)) }
	return opens("#") && !opens("#N/A") || opens("%") || opens("//")
}

// isRemark reports whether a comment's mark stands alone, as it does not in a
// row whose first cell is "#12".
func isRemark(text []byte) bool { return len(bytes.Trim(bytes.Fields(text)[0], "#%/")) == 0 }

func (r row) isComment() bool {
	return isComment(r.text) && (isRemark(r.text) || !slices.ContainsFunc(r.cells[1:], spelling.IsNumeric))
}

func (r row) count() (words, numbers int) {
	for _, cell := range r.cells {
		if spelling.IsNumeric(cell) {
			numbers++
		} else if isWord(cell) {
			words++
		}
	}
	return words, numbers
}

func (r row) hasNumbers() bool { return slices.ContainsFunc(r.cells, spelling.IsNumeric) }

// extent is the columns that a table's rows take up.
type extent struct {
	// width is the usual number of cells.
	width int
	// first and end bound those that are not empty in every row.
	first, end int
}

func extentOf(rows []row) extent {
	e := extent{width: usualWidth(rows)}
	e.first = e.width
	for _, r := range rows {
		if len(r.cells) == e.width && !r.isComment() {
			e.first, e.end = min(e.first, slices.IndexFunc(r.cells, isFilled)), max(e.end, filledWidth(r.cells))
		}
	}
	return e
}

// usualWidth is the commonest number of cells; of equally common ones, the
// earliest. Lone words do not count, since a title may be longer than its table.
func usualWidth(rows []row) int {
	counts, usual := map[int]int{}, 0
	for _, r := range rows {
		if !r.isComment() && (len(r.cells) > 1 || r.hasNumbers() || len(rows[len(rows)-1].cells) == 1) {
			counts[len(r.cells)]++
		}
	}
	for _, r := range rows {
		if counts[len(r.cells)] > counts[usual] {
			usual = len(r.cells)
		}
	}
	return usual
}

// tableTop finds the first row that is not a title or a comment.
func tableTop(rows []row) int {
	e, last := extentOf(rows), rows[len(rows)-1]
	for at, r := range rows[:len(rows)-1] {
		headerFollows := !rows[at+1].hasNumbers() && last.hasNumbers()
		if !r.isComment() && !e.isTitle(r, headerFollows) {
			return at
		}
	}
	return len(rows) - 1
}

// isTitle never holds for a row that is mostly numbers, so a ragged first row
// is an error and is not passed over.
func (e extent) isTitle(r row, headerFollows bool) bool {
	words, numbers := r.count()
	columns, end := e.end-e.first, filledWidth(r.cells)
	switch {
	case words == 0 || words < numbers:
		return false
	case end > e.width || len(r.cells) < e.end-1:
		return true
	case words == 1 && end <= e.first+1 && columns > 1:
		return true
	}
	// What is left might be a header, with R's or pandas's gap above the index.
	return headerFollows && (columns == 1 || len(r.cells) < e.end || 2*(words+numbers) <= columns)
}
