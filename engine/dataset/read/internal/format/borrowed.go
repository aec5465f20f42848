package format

import (
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
)

// borrowed is a matrix in the caller's memory. It is copied before anything can change it.
type borrowed[T dataset.Number] struct{ matrix[T] }

func (b borrowed[T]) Pick(width int, columns []int) Numbers {
	if len(columns) == width && slices.IsSorted(columns) {
		return b
	}
	return slices.Clone(b.matrix).Pick(width, columns)
}

func (b borrowed[T]) Widen() []float64 {
	if wide, ok := any(b.matrix).(matrix[float64]); ok {
		return slices.Clone(wide)
	}
	return b.matrix.Widen()
}

// ReadBorrowed gives the sink rows that are in the caller's memory. labels may be nil.
func ReadBorrowed[T dataset.Number](in *Input, to Sink, values []T, columns int, labels []string) error {
	if columns <= 0 || len(values)%columns != 0 {
		return in.Errorf(0, "%d values do not make whole rows of %d columns", len(values), columns)
	}
	a := &array{values: borrowed[T]{values}, rows: len(values) / columns}
	if _, _, err := in.CheckShape([]int{a.rows, columns}); err != nil {
		return err
	}
	return a.deliverFromMemory(in, to, columns, labels)
}

// borrowedRows is compressed rows in the caller's memory.
type borrowedRows[T float32 | float64] struct{ *compressedRows[T] }

func (b borrowedRows[T]) Pick(width int, columns []int) Numbers {
	if len(columns) == width && slices.IsSorted(columns) {
		return b
	}
	own := &compressedRows[T]{slices.Clone(b.starts), slices.Clone(b.indices), slices.Clone(b.values), b.width}
	return own.Pick(width, columns)
}

// ReadBorrowedRows is ReadBorrowed for the arguments of [dataset.NewSparse].
func ReadBorrowedRows[T float32 | float64](in *Input, to Sink, starts []int, indices []int32, values []T, columns int, labels []string) error {
	shape := sparseMatrix{rows: len(starts) - 1, columns: columns}
	if err := shape.checkSize(in); err != nil {
		return err
	}
	isOutside := func(j int32) bool { return j < 0 || int(j) >= columns }
	switch {
	case starts[0] != 0 || starts[shape.rows] != len(values) || !slices.IsSorted(starts):
		return in.Errorf(0, "the rows' starts must rise from 0 to %d, the number of values", len(values))
	case len(indices) != len(values) || slices.ContainsFunc(indices, isOutside):
		return in.Errorf(0, "each of the %d values needs a column, from 0 to %d", len(values), columns-1)
	}
	a := shape.array()
	a.values = borrowedRows[T]{&compressedRows[T]{starts, indices, values, columns}}
	return a.deliverFromMemory(in, to, columns, labels)
}

// deliverFromMemory gives an array its heading and its labels, and delivers it.
func (a *array) deliverFromMemory(in *Input, to Sink, columns int, labels []string) error {
	if labels != nil && len(labels) != a.rows {
		return in.Errorf(0, "there are %d rows but %d labels or targets: give one for each row", a.rows, len(labels))
	}
	a.Heading = sniff.UnnamedHeading(columns)
	a.HasNulls = true
	if labels != nil {
		a.labels = labels
		a.TargetArray = in.Target
	}
	return a.deliver(in, to)
}
