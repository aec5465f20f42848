package sniff

import (
	"math"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// How much of a file is looked at to judge its columns. It does not depend on
// the size of a part, so every way of reading the file judges them alike.
const (
	MostFirstRows  = 1000
	firstRowsBytes = 1 << 20
	leastFirstRows = leastCountedRows + 1
)

// leastCountedRows keeps a few rows of doses or grades from passing for a count.
const leastCountedRows = 20

// CountOfFirstRows is how many rows of an array to look at.
func CountOfFirstRows(rows, columns int) int {
	return min(rows, MostFirstRows, max(leastFirstRows, firstRowsBytes/(8*columns)))
}

// FirstRows is the top of a table's body, before its columns have roles. It is
// nil for a source whose columns are pixels or sparse features.
type FirstRows struct {
	// Cells returns those of a column. The file is looked at only when it is called.
	Cells    func(column int) []string
	notation spelling.Notation
}

// FirstRows looks ahead, and leaves the records for the reading of the body.
func (l Layout) FirstRows(text *Records) *FirstRows {
	rows := sync.OnceValue(func() []Row {
		text.lookAhead(MostFirstRows, firstRowsBytes, leastFirstRows)
		return l.bodyRows(text.Ahead)
	})
	return &FirstRows{notation: l.Notation, Cells: func(column int) (cells []string) {
		for _, r := range rows() {
			cells = append(cells, CellText(r.Cell(column)))
		}
		return cells
	}}
}

// values has NaN for a cell that is not a number.
func (top *FirstRows) values(j int) (values []float64) {
	for _, cell := range top.Cells(j) {
		value, _ := top.notation.Read([]byte(cell), spelling.Markers{})
		values = append(values, value)
	}
	return values
}

// HasValues is false for a column whose cells are all missing.
func (top *FirstRows) HasValues(j int) bool {
	return slices.ContainsFunc(top.Cells(j), func(cell string) bool { return !spelling.IsMissing(cell) })
}

// HasNumbers reports whether any cell of a column is a number.
func (top *FirstRows) HasNumbers(j int) bool {
	return slices.ContainsFunc(top.values(j), func(value float64) bool { return !math.IsNaN(value) })
}

// MayHoldText is false for a column that has numbers, and nothing else but gaps.
func (top *FirstRows) MayHoldText(j int) bool {
	numbers := false
	for _, cell := range top.Cells(j) {
		_, kind := top.notation.Read([]byte(cell), spelling.Markers{})
		if kind == spelling.Word || kind == spelling.Amount {
			return true
		}
		numbers = numbers || kind != spelling.Missing
	}
	return !numbers
}

// HasFractions reports whether a column has a number that is not whole.
func (top *FirstRows) HasFractions(j int) bool {
	return slices.ContainsFunc(top.values(j), isFraction)
}

// NeverRepeats reports whether a column has values, all different.
func (top *FirstRows) NeverRepeats(j int) bool {
	cells := slices.Sorted(slices.Values(top.Cells(j)))
	return len(slices.Compact(cells)) == len(cells) && top.HasValues(j)
}

// isFlag reports a column that repeats 0 and 1, and has no other value.
func (top *FirstRows) isFlag(j int) bool {
	values := slices.DeleteFunc(top.values(j), math.IsNaN)
	return len(values) > 2 && !slices.ContainsFunc(values, func(value float64) bool { return value != 0 && value != 1 })
}

// CountsRows reports whether a column counts from 0 or 1 and then keeps rising.
// It may skip later, where rows were deleted. One that starts again, as the hour
// of the day does, is a measurement.
func (top *FirstRows) CountsRows(j int) bool {
	values := top.values(j)
	if len(values) < leastCountedRows || values[0] != 0 && values[0] != 1 {
		return false
	}
	for i, value := range values[:leastCountedRows] {
		if value != values[0]+float64(i) {
			return false
		}
	}
	// The last row may hold totals.
	rising := slices.DeleteFunc(values[:len(values)-1], math.IsNaN)
	return slices.IsSorted(rising) && len(slices.Compact(rising)) == len(rising) && !top.HasFractions(j)
}

// HoldsOnly reports whether a column has values, all among the classes.
func (top *FirstRows) HoldsOnly(j int, classes []string) bool {
	index := spelling.NewIndex(classes)
	return top.HasValues(j) && !slices.ContainsFunc(top.Cells(j), func(cell string) bool {
		_, known := index.Find(cell)
		return !known && !spelling.IsMissing(cell)
	})
}
