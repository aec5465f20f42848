package read

import (
	"math"
	"slices"
)

// columnSum adds up a column's numbers. Zeros and missing values are not terms.
type columnSum struct {
	sum float64
	// largest is the greatest size of a term.
	largest float64
	terms   int
}

// runningSums adds up all the rows so far but the last, which it keeps to compare with them.
type runningSums struct {
	columns []columnSum
	last    []float64
}

// reset forgets the rows, and sets their width.
func (s *runningSums) reset(width int) {
	s.columns = slices.Grow(s.columns[:0], width)[:width]
	clear(s.columns)
	s.last = s.last[:0]
}

// add takes in the next rows.
func (s *runningSums) add(rows []float64) {
	if len(rows) == 0 {
		return
	}
	lastStart := len(rows) - len(s.columns)
	s.addRow(s.last)
	for row := range slices.Chunk(rows[:lastStart], len(s.columns)) {
		s.addRow(row)
	}
	s.last = append(s.last[:0], rows[lastStart:]...)
}

func (s *runningSums) addRow(row []float64) {
	columns := s.columns[:len(row)]
	for k, value := range row {
		if size := math.Abs(value); size > 0 {
			column := &columns[k]
			column.sum += value
			column.terms++
			if size > column.largest {
				column.largest = size
			}
		}
	}
}

// merge takes in the sums of the next rows.
func (s *runningSums) merge(later *runningSums) {
	s.add(later.last)
	for k, other := range later.columns {
		column := &s.columns[k]
		column.sum += other.sum
		column.terms += other.terms
		column.largest = max(column.largest, other.largest)
	}
}
