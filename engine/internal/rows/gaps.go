package rows

import (
	"context"
	"math"
	"slices"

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

// PresentShares returns the share of the rows' weight that has each feature, by a sample. It is nil if that has no gaps.
func (s *Set) PresentShares(ctx context.Context) ([]float64, error) {
	if s.share.measure.Gaps == nil {
		return nil, nil
	}
	sample, err := s.Fetch(ctx, s.sample)
	if err != nil {
		return nil, err
	}
	shares := make([]float64, s.Width())
	for i := range sample.Len() {
		for j, value := range sample.Row(nil, i) {
			if !backend.IsGap(value) {
				shares[j]++
			}
		}
	}
	for j := range shares {
		shares[j] /= float64(sample.Len())
	}
	if slices.Min(shares) == 1 {
		return nil, nil
	}
	return shares, nil
}
