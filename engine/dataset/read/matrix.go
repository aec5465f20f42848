package read

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// numbers is a row-major matrix in the type that its source had.
type numbers interface {
	at(cell int) float64
	// pick keeps the given distinct columns, in that order. It works in place.
	pick(width int, columns []int) numbers
	fromFortranOrder(shape []int) numbers
	widen() matrix[float64]
	// count notes each column's values in its tally.
	count(tallies []tally)
	dataset(width int, description dataset.Description) (*dataset.Dataset, error)
}

type matrix[T dataset.Number] []T

func (m matrix[T]) at(cell int) float64 { return float64(m[cell]) }

func (m matrix[T]) pick(width int, columns []int) numbers {
	if len(columns) == width && slices.IsSorted(columns) {
		return m
	}
	picked, row := m[:0], make([]T, width)
	for source := range slices.Chunk(m, width) {
		copy(row, source)
		for _, j := range columns {
			picked = append(picked, row[j])
		}
	}
	return picked
}

// fromFortranOrder rearranges an array whose first axis ran fastest.
func (m matrix[T]) fromFortranOrder(shape []int) numbers {
	ordered := make(matrix[T], len(m))
	for from, value := range m {
		to := 0
		for _, length := range shape {
			to, from = to*length+from%length, from/length
		}
		ordered[to] = value
	}
	return ordered
}

func (m matrix[T]) widen() matrix[float64] {
	if wide, ok := any(m).(matrix[float64]); ok {
		return wide
	}
	wide := make(matrix[float64], len(m))
	for cell, value := range m {
		wide[cell] = float64(value)
	}
	return wide
}

func (m matrix[T]) count(tallies []tally) {
	if _, bytes := any(m).(matrix[uint8]); bytes {
		return
	}
	// Nearly all are numbers, so they are counted at once and the others taken off.
	for k := range tallies {
		tallies[k][spelling.Number].count = len(m) / len(tallies)
	}
	for cell, value := range m {
		if !(math.Abs(float64(value)) <= dataset.LargestValue) {
			seen := &tallies[cell%len(tallies)]
			seen[spelling.Number].count--
			seen.noteValue(float64(value), cell/len(tallies))
		}
	}
}

func (m matrix[T]) dataset(width int, description dataset.Description) (*dataset.Dataset, error) {
	return dataset.New(m, width, description)
}
