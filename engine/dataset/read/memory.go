package read

import (
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/format"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
)

// Column is a column of a data frame. It holds either Numbers, or Texts and Codes.
type Column struct {
	// Name may be empty in every column, as in a file with no header.
	Name string
	// Numbers has each row's value, and NaN for a gap.
	Numbers []float64
	// Codes has each row's index in Texts, and -1 for a gap.
	Texts []string
	Codes []int32
	// Nominal says that the column holds categories, even if they look like numbers.
	Nominal bool
}

// Frame reads columns that are in memory by the rules of a file. As in Parquet, a frame has
// its own mark for a gap, so a text such as NA is a category. The name appears in errors.
func Frame(columns []Column, name string, options Options) (*dataset.Dataset, error) {
	frame := make(format.Frame, len(columns))
	for j, column := range columns {
		frame[j] = format.FrameColumn(column)
	}
	return readMemory(name, options, frame.Read)
}

// Matrix is rows of numbers that are in memory.
type Matrix[T dataset.Number] struct {
	// Values holds one row after another.
	Values  []T
	Columns int
	// Labels, if set, has a cell for each row, which is empty for an unlabelled one. With Options.Target they are numbers.
	Labels []string
}

// Array reads a matrix by the rules of a .npy file, except that it takes no column for
// an id. It never writes to the values, and the dataset shares them where it can.
func Array[T dataset.Number](m Matrix[T], name string, options Options) (*dataset.Dataset, error) {
	return readMemory(name, options, func(in *format.Input, to format.Sink) error {
		return format.ReadBorrowed(in, to, m.Values, m.Columns, m.Labels)
	})
}

// SparseMatrix is compressed sparse rows, as [dataset.NewSparse] takes them.
type SparseMatrix[T float32 | float64] struct {
	Starts  []int
	Indices []int32
	Values  []T
	Columns int
	// Labels is as in a [Matrix].
	Labels []string
}

// SparseArray is [Array] for sparse rows.
func SparseArray[T float32 | float64](m SparseMatrix[T], name string, options Options) (*dataset.Dataset, error) {
	return readMemory(name, options, func(in *format.Input, to format.Sink) error {
		return format.ReadBorrowedRows(in, to, m.Starts, m.Indices, m.Values, m.Columns, m.Labels)
	})
}

func readMemory(name string, options Options, read func(*format.Input, format.Sink) error) (*dataset.Dataset, error) {
	// An empty list of paths, unlike the nil of a stream, may be read again.
	return readWhole([]string{}, options, func(p *pass) error {
		source := &input.File{Name: name, Notices: p.notices}
		return read(p.inputOf(source), &sink{pass: p, in: source})
	})
}
