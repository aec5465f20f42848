package read

import (
	"math"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// How much of a file is looked at to judge its columns. It does not depend on
// the size of a part, so every way of reading the file judges them alike.
const (
	mostFirstRows  = 1000
	firstRowsBytes = 1 << 20
	leastFirstRows = leastCountedRows + 1
)

// firstRows is the top of a table's body, before its columns have roles. It is
// nil for a source whose columns are pixels or sparse features.
type firstRows struct {
	// cells returns those of a column. The file is looked at only when it is called.
	cells    func(column int) []string
	notation spelling.Notation
}

// firstRowsOfText looks ahead, and leaves the records for the reading of the body.
func firstRowsOfText(text *records, l layout) *firstRows {
	rows := sync.OnceValue(func() []row {
		text.lookAhead(mostFirstRows, firstRowsBytes, leastFirstRows)
		return slices.DeleteFunc(l.separator.rows(text.ahead), row.isComment)
	})
	return &firstRows{notation: l.notation, cells: func(column int) (cells []string) {
		for _, r := range rows() {
			cells = append(cells, cellText(cellAt(r, column)))
		}
		return cells
	}}
}

// values has NaN for a cell that is not a number.
func (top *firstRows) values(j int) (values []float64) {
	for _, cell := range top.cells(j) {
		value, _ := top.notation.Parse([]byte(cell))
		values = append(values, value)
	}
	return values
}

func (top *firstRows) hasValues(j int) bool {
	return slices.ContainsFunc(top.cells(j), func(cell string) bool { return !spelling.IsMissing(cell) })
}

func (top *firstRows) hasNumbers(j int) bool {
	return slices.ContainsFunc(top.values(j), func(value float64) bool { return !math.IsNaN(value) })
}

func (top *firstRows) hasFractions(j int) bool {
	return slices.ContainsFunc(top.values(j), func(value float64) bool { return value > math.Floor(value) })
}

func (top *firstRows) neverRepeats(j int) bool {
	cells := slices.Sorted(slices.Values(top.cells(j)))
	return len(slices.Compact(cells)) == len(cells) && top.hasValues(j)
}
