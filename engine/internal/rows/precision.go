package rows

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// glanceRows is enough to see that columns which vary lie around the origin.
const glanceRows = 15

// centreOnSample sets the space's centre, and returns each column's spread. Unscaled
// rows stay where they are if centring would gain little: those of float32 then need no copy.
func (s *Set) centreOnSample(ctx context.Context) ([]float64, error) {
	if s.Sparse {
		return s.sparseSpread(ctx)
	}
	if s.options.Space != nil {
		m, err := s.findMiddles(ctx, s.sample)
		return m.spreads, err
	}
	// A prototype keeps the centre in a column that none of its rows has.
	unscaled := s.raw && s.divisor == 1 && !s.skipsKeptGaps()
	if unscaled {
		glance, err := s.findMiddles(ctx, s.sample[:min(glanceRows, len(s.sample))])
		if err != nil || !slices.Contains(glance.sparse, true) && glance.nearOrigin() {
			return glance.spreads, err
		}
	}
	m, err := s.findMiddles(ctx, s.sample)
	if !unscaled || !m.nearOrigin() {
		copy(s.Centre, m.centres)
	}
	return m.spreads, err
}

// middles says where the columns of some rows lie.
type middles struct {
	// centres holds the medians, or zeros if the metric does not let rows be moved.
	centres []float64
	// spreads holds the median distance from the centre, of those that are not 0.
	spreads []float64
	// sparse marks a column that is at its centre in most rows.
	sparse []bool
}

// nearOrigin reports whether the rows, left where they are, would cost prototypes
// at most six bits in any column, and a search's bound at most four.
func (m middles) nearOrigin() bool {
	var offset, spread float64
	for j, centre := range m.centres {
		if math.Abs(centre) > 64*m.spreads[j] {
			return false
		}
		offset += float64(centre * centre)
		spread += float64(m.spreads[j] * m.spreads[j])
	}
	return offset <= 16*spread
}

func (s *Set) findMiddles(ctx context.Context, numbers []int) (middles, error) {
	m := middles{make([]float64, s.Width()), make([]float64, s.Width()), make([]bool, s.Width())}
	sample, err := s.All.Fetch(ctx, numbers)
	if err != nil {
		return m, err
	}
	mapper := s.NewMapper()
	size := len(numbers)
	// With a stride that is a power of two, all the columns would share a few cache lines.
	stride := size + size/128
	byColumn := buffer.Large[float64](s.Width() * stride)
	for at := range size {
		values, _ := mapper.values(sample, at)
		for j, value := range values {
			byColumn[j*stride+at] = value
		}
	}
	return m, parallel.Blocks(ctx, s.Threads, s.Width(), 1+sampleRows*8/size, func(_, first, end int) {
		for j := first; j < end; j++ {
			column := byColumn[j*stride:][:size]
			if s.options.Space != nil {
				m.centres[j] = s.Centre[j]
			} else if s.Metric.shiftable {
				// Adding 0 turns -0 into 0, so that neither depends on how the values were ordered.
				m.centres[j] = lowerMedian(column) + 0
			}
			for at, value := range column {
				column[at] = math.Abs(value - m.centres[j])
			}
			sizes := column[moveToFront(column, math.SmallestNonzeroFloat64):]
			m.sparse[j] = len(sizes) <= size/2
			if len(sizes) > 0 {
				m.spreads[j] = lowerMedian(sizes)
			}
		}
	})
}

// fitRange stores the rows again if float32 cannot hold them, and chooses how to sum them.
func (s *Set) fitRange(ctx context.Context, spread []float64) error {
	if s.share.offsets != nil && s.Weighted {
		s.fixed = s.fixedPoint(slices.Repeat([]float64{math.MaxUint8}, s.Width()), slices.Repeat([]float64{1}, s.Width()))
		return nil
	}
	if s.share.offsets != nil {
		// Whole numbers sum exactly at any scale, so this is the floats' result too.
		s.fixed = backend.FixedPoint{Scales: slices.Repeat([]float64{1}, s.Width()), Limbs: 1, Bits: 8}
		return nil
	}
	switch largest := slices.Max(s.extremes.Largest); {
	case s.options.Space != nil:
		if largest*s.Gain > 0x1p120 {
			return s.Data.Errorf(-1, problemTooFar)
		}
	case largest > 0x1p120 || largest > 0 && largest < 0x1p-40:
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
	s.fixed = s.fixedPoint(largest, spread)
	return nil
}

// fixedPoint has room for the heaviest row, and digits for the lightest. It overwrites its arguments.
func (s *Set) fixedPoint(largest, spread []float64) backend.FixedPoint {
	for j := range largest {
		largest[j] *= float64(s.most)
		spread[j] *= float64(s.least)
	}
	return exact.NewFixedPoint(s.All.Len(), largest, spread)
}
