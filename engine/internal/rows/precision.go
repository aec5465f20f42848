package rows

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// centreOnSample sets the space's centre, and returns each column's typical
// distance from it: the median of those that are not 0.
func (s *Set) centreOnSample(ctx context.Context) ([]float64, error) {
	sample, err := s.All.Fetch(ctx, s.sample)
	if err != nil {
		return nil, err
	}
	mapper := s.NewMapper()
	size := len(s.sample)
	// With a stride that is a power of two, all the columns would share a few cache lines.
	stride := size + 8
	byColumn := make([]float64, s.Width()*stride)
	spread := make([]float64, s.Width())
	for at := range size {
		values, _ := mapper.values(sample, at)
		for j, value := range values {
			byColumn[j*stride+at] = value
		}
	}
	err = parallel.Blocks(ctx, s.Threads, len(spread), 1, func(_, j, _ int) {
		column := byColumn[j*stride:][:size]
		if s.Metric.shiftable {
			// Adding 0 turns -0 into 0, so that neither depends on how the sort left them.
			s.Centre[j] = lowerMedian(column) + 0
		}
		for at, value := range column {
			column[at] = math.Abs(value - s.Centre[j])
		}
		if sizes := slices.DeleteFunc(column, func(size float64) bool { return size == 0 }); len(sizes) > 0 {
			spread[j] = lowerMedian(sizes)
		}
	})
	s.dropSmallCentre(spread)
	return spread, err
}

// dropSmallCentre leaves unscaled rows where they are if centring would gain no
// digit. Rows of float32 then need no copy.
func (s *Set) dropSmallCentre(spread []float64) {
	const mostSpreads = 4
	for j, centre := range s.Centre {
		if !s.raw || s.divisor != 1 || math.Abs(centre) > mostSpreads*spread[j] {
			return
		}
	}
	clear(s.Centre)
}

// fitRange stores the rows again if float32 cannot hold them, and chooses how to sum them.
func (s *Set) fitRange(ctx context.Context, spread []float64) error {
	if s.share.offsets != nil {
		// Whole numbers sum exactly at any scale, so this is the floats' result too.
		s.fixed = backend.FixedPoint{Scales: slices.Repeat([]float64{1}, s.Width()), Limbs: 1, Bits: 8}
		return nil
	}
	if largest := slices.Max(s.extremes.Largest); largest > 0x1p120 || largest > 0 && largest < 0x1p-40 {
		_, exponent := math.Frexp(largest)
		s.Gain = math.Ldexp(1, min(50-exponent, 1000))
		if err := s.store(ctx, spread); err != nil {
			return err
		}
	}
	narrowed := func(size float64) float64 { return float64(float32(size * s.Gain)) }
	largest := make([]float64, s.Width())
	for j := range largest {
		if spread[j] == 0 && s.extremes.Largest[j] > 0 {
			// The column is too sparse for the sample to have seen it vary.
			spread[j] = s.extremes.Smallest[j]
		}
		largest[j] = narrowed(s.extremes.Largest[j])
		spread[j] = narrowed(spread[j])
	}
	s.fixed = exact.NewFixedPoint(s.All.Len(), largest, spread)
	return nil
}
