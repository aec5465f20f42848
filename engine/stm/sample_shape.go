package stm

import (
	"context"
	"slices"
)

// sampleShape says where a sample of the rows lies.
type sampleShape struct {
	mean            []float64
	axes            []principalAxis
	lowest, highest []float64
	// rowFor returns one of the rows, and another for another unit if there are enough.
	rowFor func(unit int) []float64
}

// findShape finds so many principal axes.
func (f *fitting) findShape(ctx context.Context, axes int) (shape sampleShape, err error) {
	if f.rows.Sparse {
		sample, err := f.sparseSample(ctx)
		if err != nil {
			return shape, err
		}
		return sample.shape(axes), nil
	}
	sample, err := f.rows.Sample(ctx)
	if err != nil {
		return shape, err
	}
	shape.mean, shape.axes = principalAxes(f.rows.Kernels, sample, axes)
	shape.lowest = slices.Clone(sample[0])
	shape.highest = slices.Clone(sample[0])
	for _, row := range sample {
		for j, value := range row {
			shape.lowest[j] = min(shape.lowest[j], value)
			shape.highest[j] = max(shape.highest[j], value)
		}
	}
	shape.rowFor = func(unit int) []float64 { return sample[unit%len(sample)] }
	return shape, nil
}

// meanVariance is the mean, over the features, of a sample's variance.
func (f *fitting) meanVariance(ctx context.Context) (float64, error) {
	if f.rows.Sparse {
		sample, err := f.sparseSample(ctx)
		return sample.meanVariance(), err
	}
	sample, err := f.rows.Sample(ctx)
	if err != nil {
		return 0, err
	}
	return meanVariance(f.rows.Kernels, sample), nil
}
