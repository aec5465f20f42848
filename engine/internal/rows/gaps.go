package rows

import (
	"math"

	"github.com/topolearn/topolearn/engine/backend"
)

// Measure returns the distance from rows that may lack values, or else from whole ones, such as prototypes.
func (s *Space) Measure(mayLack bool) backend.Measure {
	measure := backend.Measure{Manhattan: s.Metric.manhattan}
	if mayLack {
		measure.Gaps = s.gaps()
	}
	return measure
}

// findGaps returns nil if the space fills gaps in. A row must be whole to be given length 1,
// and a sparse distance takes in every column of a prototype.
func (s *Space) findGaps() *backend.Gaps {
	if s.Metric.constrains() || s.Sparse {
		return nil
	}
	return s.Pipeline.Gaps()
}

// markGaps puts gaps in a point in place of the values that were filled in for those of its row.
func (s *Space) markGaps(point []float32, row []float64) {
	for k, j := range s.Pipeline.Sources() {
		switch {
		case math.IsNaN(row[j]):
			point[k] = backend.Gap()
		case backend.IsGap(point[k]):
			point[k] = 0
		}
	}
}

// skipsKeptGaps reports whether the rows that the pipeline was fitted on had gaps, which distances skip.
func (s *Space) skipsKeptGaps() bool { return s.Pipeline.Filled() && s.gaps() != nil }
