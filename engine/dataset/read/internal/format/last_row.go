package format

import (
	"math"
	"slices"
)

// ColumnSum adds up a column's numbers. Zeros and missing values are not terms.
type ColumnSum struct {
	Sum float64
	// Largest is the greatest size of a term.
	Largest float64
	Terms   int
}

// LastRow is the last row so far, with the sums of the rows above it.
type LastRow struct {
	// Values and Above have one for each of Wanted.Numeric.
	Values []float64
	Above  []ColumnSum
	// Cells is set at the end of the file, and has one for each of its columns; empty if that is not read.
	Cells []string
}

// reset forgets the rows, and sets their width.
func (r *LastRow) reset(width int) {
	r.Above = slices.Grow(r.Above[:0], width)[:width]
	clear(r.Above)
	r.Values = r.Values[:0]
}

// add takes in the next rows.
func (r *LastRow) add(rows []float64) {
	if len(rows) == 0 {
		return
	}
	lastStart := len(rows) - len(r.Above)
	r.addRow(r.Values)
	for row := range slices.Chunk(rows[:lastStart], len(r.Above)) {
		r.addRow(row)
	}
	r.Values = append(r.Values[:0], rows[lastStart:]...)
}

func (r *LastRow) addRow(row []float64) {
	columns := r.Above[:len(row)]
	for k, value := range row {
		if size := math.Abs(value); size > 0 {
			column := &columns[k]
			column.Sum += value
			column.Terms++
			if size > column.Largest {
				column.Largest = size
			}
		}
	}
}

// merge takes in the sums of the next rows.
func (r *LastRow) merge(later *LastRow) {
	r.add(later.Values)
	for k, other := range later.Above {
		column := &r.Above[k]
		column.Sum += other.Sum
		column.Terms += other.Terms
		column.Largest = max(column.Largest, other.Largest)
	}
}
