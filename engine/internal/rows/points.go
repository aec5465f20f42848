package rows

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/simd"
)

// TableOf returns a table of whole points of the space, such as prototypes, to be
// searched on the CPU. It keeps the values.
func (s *Space) TableOf(device Device, values []float32) (*Table, error) {
	chunk := backend.Chunk{Rows: len(values) / s.Width(), Floats: values}
	return (&Table{Device: device, chunk: chunk, columns: s.Width(), measure: s.Measure(false)}).OnHost()
}

// Between returns a function, for one goroutine, that gives the distance from a point to
// each of some others by the space's metric. If mayLack, it skips the gaps of both, and
// gives NaN for two that have no column in common.
func (s *Space) Between(kernels *simd.Kernels, mayLack bool, others [][]float32) func(distances []float64, from []float32) {
	measure := s.Measure(mayLack)
	ruler, ofBoth := kernels.NewRuler(measure), kernels.NewRuler(measure)
	lacks := make([]bool, len(others))
	for j, other := range others {
		lacks[j] = measure.Gaps != nil && slices.ContainsFunc(other, backend.IsGap)
	}
	common := make([]float32, s.Width())
	return func(distances []float64, from []float32) {
		ruler.From(from)
		for j := range distances {
			switch {
			case !lacks[j]:
				distances[j] = s.Distance(ruler.To(others[j]))
			case withGapsOf(common, from, others[j]):
				ofBoth.From(common)
				distances[j] = s.Distance(ofBoth.To(others[j]))
			default:
				distances[j] = math.NaN()
			}
		}
	}
}

// withGapsOf writes a point with the gaps of another too, and reports whether any value is left.
func withGapsOf(dst, point, other []float32) (hasValue bool) {
	for k, value := range point {
		if backend.IsGap(other[k]) {
			value = backend.Gap()
		}
		dst[k] = value
		hasValue = hasValue || !backend.IsGap(value)
	}
	return hasValue
}
