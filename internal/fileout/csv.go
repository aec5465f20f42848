package fileout

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"
)

// CSV writes rows cell by cell. Flush reports the first error.
type CSV struct {
	csv *csv.Writer
	row []string
}

// NewCSV returns a CSV that buffers its output to w.
func NewCSV(w io.Writer) *CSV { return &CSV{csv: csv.NewWriter(w)} }

// Text adds a cell that a spreadsheet will not run as a formula.
func (w *CSV) Text(text string) { w.row = append(w.row, guard(text)) }

// Int adds a whole number.
func (w *CSV) Int(value int) { w.row = append(w.row, strconv.Itoa(value)) }

// Float adds a number as Number spells it.
func (w *CSV) Float(value float64) { w.row = append(w.row, Number(value)) }

// EndRow ends the row.
func (w *CSV) EndRow() {
	// The csv.Writer keeps its error for Flush.
	_ = w.csv.Write(w.row)
	w.row = w.row[:0]
}

// Flush writes out the rows that have ended.
func (w *CSV) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

// Number returns the fewest digits that read back as the value, with an
// exponent only for the very large and small. NaN is the empty text.
func Number(value float64) string {
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return ""
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
