package sniff

import (
	"bytes"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// topRow is a row that may be a header, compared with the rows below it.
type topRow struct {
	Row
	// below leaves out the row's copies, which may be repeated headers.
	below   []Row
	columns []column
	copies  int
	// copyFollows says that the very next row is a copy.
	copyFollows bool
}

func newTopRow(r Row, below []Row) topRow {
	top := topRow{Row: r, below: below}
	// In a single column, nothing tells a copy from a category that comes again.
	if len(r.Cells) > 1 {
		top.below = slices.DeleteFunc(slices.Clone(below), r.hasCellsOf)
		top.copies = len(below) - len(top.below)
		top.copyFollows = len(below) > 0 && r.hasCellsOf(below[0])
	}
	top.columns = columnsOf(top.below, len(r.Cells))
	return top
}

func (r Row) hasCellsOf(other Row) bool { return sameCells(r.Cells, other.Cells) }

// sameCells ignores letter case, outer spaces and empty cells at the end.
func sameCells(a, b [][]byte) bool {
	return slices.EqualFunc(a[:FilledWidth(a)], b[:FilledWidth(b)], func(x, y []byte) bool {
		return bytes.EqualFold(bytes.TrimSpace(x), bytes.TrimSpace(y))
	})
}

// copiesAbound reports more copies than joined files or page breaks would give.
func (t topRow) copiesAbound() bool {
	const leastCopies, rowsPerPage = 3, 10
	return t.copyFollows || t.copies >= leastCopies && rowsPerPage*t.copies > len(t.below)
}

// clashes returns the cells that are text above a column of values.
func (t topRow) clashes() (texts []string) {
	for j, cell := range t.Cells {
		if t.columns[j].clashes(cell) {
			texts = append(texts, CellText(cell))
		}
	}
	return texts
}

// fitting counts the cells that are like those below them, numbers aside.
func (t topRow) fitting() (count int) {
	for j, cell := range t.Cells {
		if !spelling.IsNumeric(cell) && t.columns[j].fits(cell) {
			count++
		}
	}
	return count
}

// strangers returns the words above categories of which they are not one.
func (t topRow) strangers(repeats int) (texts []string) {
	for j, cell := range t.Cells {
		c := &t.columns[j]
		if shapeOf(cell) == wordShape && c.holdsCategories(repeats) && len(c.texts) > 1 && !c.has(cell) {
			texts = append(texts, CellText(cell))
		}
	}
	return texts
}

// hasNames reports whether a row without numbers is more like a header than a row.
// A row may have a rare value, and a header may call a column "smoker" whose values include that.
func (t topRow) hasNames() bool {
	const repeats = 2
	fitting := t.fitting()
	return fitting == 0 || t.clashes() != nil || len(t.strangers(repeats)) > fitting
}

// oddWords finds the words of a row with numbers that stand above values, or
// above a few categories of which they are not one.
func (t topRow) oddWords() []string {
	const repeats = 10
	if t.fitting() > 0 {
		return t.clashes()
	}
	return append(t.clashes(), t.strangers(repeats)...)
}

// provesNames reports whether the rows below show a row to be a header, as opposed to leaving it open.
func (t topRow) provesNames() bool {
	const repeats = 2
	return !slices.ContainsFunc(t.Cells, spelling.IsNumeric) && (t.clashes() != nil || len(t.strangers(repeats)) > t.fitting())
}
