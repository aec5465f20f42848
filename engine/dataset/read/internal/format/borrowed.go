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
	return a.deliverFromMemory(in, to, columns, labels)
}

// deliverFromMemory checks an array that has only its values and its length so far, and delivers it.
func (a *array) deliverFromMemory(in *Input, to Sink, columns int, labels []string) error {
	if _, _, err := in.CheckShape([]int{a.rows, columns}); err != nil {
		return err
	}
	if labels != nil && len(labels) != a.rows {
		return in.Errorf(0, "there are %d rows but %d labels or targets: give one for each row", a.rows, len(labels))
	}
	a.Heading = sniff.UnnamedHeading(columns)
	if labels != nil {
		a.labels = labels
		a.TargetArray = in.Target
	}
	return a.deliver(in, to)
}
