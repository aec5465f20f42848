package stm

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// centreOnSample sets the frame's centre, and returns each column's typical
// distance from it: the median of those that are not 0.
func (r *trainingRows) centreOnSample(ctx context.Context) ([]float64, error) {
	sample, err := r.all.Fetch(ctx, r.sample)
	if err != nil {
		return nil, err
	}
	framer, size := r.frame.newFramer(), len(r.sample)
	// With a stride that is a power of two, all the columns would share a few cache lines.
	stride := size + 8
	byColumn, spread := make([]float64, r.frame.width()*stride), make([]float64, r.frame.width())
	for at := range size {
		values, _ := framer.row(sample, at)
		for j, value := range values {
			byColumn[j*stride+at] = value
		}
	}
	return spread, parallel.Blocks(ctx, r.threads, len(spread), 1, func(_, j, _ int) {
		column := byColumn[j*stride:][:size]
		if !r.frame.cosine {
			// Adding 0 turns -0 into 0, so that neither depends on how the sort left them.
			r.frame.centre[j] = lowerMedian(column) + 0
		}
		for at, value := range column {
			column[at] = math.Abs(value - r.frame.centre[j])
		}
		if sizes := slices.DeleteFunc(column, func(size float64) bool { return size == 0 }); len(sizes) > 0 {
			spread[j] = lowerMedian(sizes)
		}
	})
}

func lowerMedian(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// fitRange stores the rows again if float32 cannot hold them, and chooses how to sum them.
func (r *trainingRows) fitRange(ctx context.Context, c Config, spread []float64) error {
	if r.offsets != nil {
		// Whole numbers sum exactly at any scale, so this is the floats' result too.
		r.fixed = backend.FixedPoint{Scales: slices.Repeat([]float64{1}, r.columns), Limbs: 1, Bits: 8}
		return nil
	}
	if largest := slices.Max(r.Largest); largest > 0x1p120 || largest > 0 && largest < 0x1p-40 {
		_, exponent := math.Frexp(largest)
		r.frame.gain = math.Ldexp(1, min(50-exponent, 1000))
		if err := r.store(ctx, c); err != nil {
			return err
		}
	}
	r.chooseFixedPoint(spread)
	return nil
}

func (r *trainingRows) chooseFixedPoint(spread []float64) {
	stored := func(size float64) float64 { return float64(float32(size * r.frame.gain)) }
	largest := make([]float64, r.columns)
	for j := range largest {
		if spread[j] == 0 && r.Largest[j] > 0 {
			// The column is too sparse for the sample to have seen it vary.
			spread[j] = r.Smallest[j]
		}
		largest[j], spread[j] = stored(r.Largest[j]), stored(spread[j])
	}
	r.fixed = exact.NewFixedPoint(r.all.Len(), largest, spread)
}
