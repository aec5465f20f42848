package format

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/sniff"
	"github.com/topolearn/topolearn/engine/internal/spelling"
)

// compressedRows is Numbers that hold no zeros, in the form that [dataset.NewSparse]
// takes. Values for the same cell add up, as they do in SciPy.
type compressedRows[T float32 | float64] struct {
	starts  []int
	indices []int32
	values  []T
	width   int
}

func (m *compressedRows[T]) rows() int { return len(m.starts) - 1 }

func (m *compressedRows[T]) At(cell int) (value float64) {
	i, j := cell/m.width, int32(cell%m.width)
	for k := m.starts[i]; k < m.starts[i+1]; k++ {
		if m.indices[k] == j {
			value += float64(m.values[k])
		}
	}
	return value
}

func (m *compressedRows[T]) Pick(width int, columns []int) Numbers {
	if len(columns) == width && slices.IsSorted(columns) {
		return m
	}
	places := slices.Repeat([]int32{-1}, width)
	for place, j := range columns {
		places[j] = int32(place)
	}
	kept, k := 0, 0
	for i := range m.rows() {
		for ; k < m.starts[i+1]; k++ {
			if place := places[m.indices[k]]; place >= 0 {
				m.indices[kept] = place
				m.values[kept] = m.values[k]
				kept++
			}
		}
		m.starts[i+1] = kept
	}
	return &compressedRows[T]{m.starts, m.indices[:kept], m.values[:kept], len(columns)}
}

func (m *compressedRows[T]) fromFortranOrder(shape []int) Numbers {
	return Float64s(m.Widen()).fromFortranOrder(shape)
}

// Widen fills in the zeros.
func (m *compressedRows[T]) Widen() []float64 {
	wide := make([]float64, m.rows()*m.width)
	for i := range m.rows() {
		for k := m.starts[i]; k < m.starts[i+1]; k++ {
			wide[i*m.width+int(m.indices[k])] += float64(m.values[k])
		}
	}
	return wide
}

func (m *compressedRows[T]) count(tallies []sniff.Tally) {
	for j := range tallies {
		tallies[j][spelling.Number].Count = m.rows()
	}
	for i := range m.rows() {
		for k := m.starts[i]; k < m.starts[i+1]; k++ {
			if value := float64(m.values[k]); !(math.Abs(value) <= dataset.LargestValue) {
				seen := &tallies[m.indices[k]]
				seen[spelling.Number].Count--
				seen.NoteValue(value, i)
			}
		}
	}
}

func (m *compressedRows[T]) Dataset(width int, description dataset.Description) (*dataset.Dataset, error) {
	return dataset.NewSparse(m.starts, m.indices, m.values, width, description)
}
