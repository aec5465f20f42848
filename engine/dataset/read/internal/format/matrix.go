package format

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
	"github.com/topolearn/topolearn/internal/simd"
)

// Numbers is a row-major matrix in the type that its source had.
type Numbers interface {
	At(cell int) float64
	// Pick keeps the given distinct columns, in that order. It works in place.
	Pick(width int, columns []int) Numbers
	fromFortranOrder(shape []int) Numbers
	// Widen copies the values unless they are float64.
	Widen() []float64
	// count notes each column's values in its tally.
	count(tallies []sniff.Tally)
	Dataset(width int, description dataset.Description) (*dataset.Dataset, error)
}

type matrix[T dataset.Number] []T

func (m matrix[T]) At(cell int) float64 { return float64(m[cell]) }

func (m matrix[T]) Pick(width int, columns []int) Numbers {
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
func (m matrix[T]) fromFortranOrder(shape []int) Numbers {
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

func (m matrix[T]) Widen() []float64 {
	if wide, ok := any(m).(matrix[float64]); ok {
		return wide
	}
	wide := make(matrix[float64], len(m))
	for cell, value := range m {
		wide[cell] = float64(value)
	}
	return wide
}

func (m matrix[T]) count(tallies []sniff.Tally) {
	if _, bytes := any(m).(matrix[uint8]); bytes {
		return
	}
	// Nearly all are numbers, so they are counted at once and the others taken off.
	for k := range tallies {
		tallies[k][spelling.Number].Count = len(m) / len(tallies)
	}
	if floats, ok := any(m).(matrix[float32]); ok && simd.Best().AllFiniteInParallel(floats) {
		return
	}
	for cell, value := range m {
		if !(math.Abs(float64(value)) <= dataset.LargestValue) {
			seen := &tallies[cell%len(tallies)]
			seen[spelling.Number].Count--
			seen.NoteValue(float64(value), cell/len(tallies))
		}
	}
}

func (m matrix[T]) Dataset(width int, description dataset.Description) (*dataset.Dataset, error) {
	return dataset.New(m, width, description)
}

// Float64s returns values as Numbers.
func Float64s(values []float64) Numbers { return matrix[float64](values) }
