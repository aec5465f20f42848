package stm

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/internal/option"
)

// frame leads from a user's row to the float32 values that a map stores:
// (feature - centre)·gain. Centring in float64 first keeps the digits of
// values with a large offset, such as timestamps.
type frame struct {
	pipeline *prepare.Pipeline
	cosine   bool
	// centre is the median of a sample, or the origin.
	centre []float64
	// gain is 1, or the power of two that brings extreme data into range.
	gain float64
	// raw says that the pipeline only divides, by divisor. The frame then skips
	// it and scales distances instead, so that pixels stay whole numbers.
	raw     bool
	divisor float64
}

func newFrame(pipeline *prepare.Pipeline, metric Metric) *frame {
	f := &frame{pipeline: pipeline, cosine: metric == Cosine, gain: 1, divisor: 1}
	f.centre = make([]float64, len(pipeline.Features()))
	if divisor, ok := pipeline.Divisor(); ok && !f.cosine {
		f.raw, f.divisor = true, divisor
	}
	return f
}

func (f *frame) width() int { return len(f.centre) }

// dropSmallCentre leaves unscaled rows where they are if centring would gain no
// digit. Rows of float32 then need no copy.
func (f *frame) dropSmallCentre(spread []float64) {
	for j, centre := range f.centre {
		if !f.raw || f.divisor != 1 || math.Abs(centre) > spread[j]/2 {
			return
		}
	}
	clear(f.centre)
}

// keepsFloats reports whether a float32 is its own stored value.
func (f *frame) keepsFloats() bool {
	return f.raw && f.gain == 1 && !slices.ContainsFunc(f.centre, func(centre float64) bool { return centre != 0 })
}

// distance converts a squared distance between stored values to the model's
// metric in scaled space.
func (f *frame) distance(squared float64) float64 {
	if f.cosine {
		return squared / 2
	}
	return math.Sqrt(squared) / f.gain / f.divisor
}

func (f *frame) uncentre(stored []float64) []float64 {
	values := make([]float64, len(stored))
	for j, value := range stored {
		values[j] = value/f.gain + f.centre[j]
	}
	return values
}

// scaled returns stored values as features of the scaled space.
func (f *frame) scaled(stored []float64) []float64 {
	features := f.uncentre(stored)
	for j := range features {
		features[j] /= f.divisor
	}
	return features
}

// original returns stored values in the user's columns and units.
func (f *frame) original(stored []float64) []float64 {
	if f.raw {
		return f.uncentre(stored)
	}
	return f.pipeline.Invert(f.uncentre(stored))
}

// narrow writes the stored form of values, and reports whether it is finite.
func (f *frame) narrow(stored []float32, values []float64) bool {
	finite := true
	for j, value := range values {
		centred := (value - f.centre[j]) * f.gain
		stored[j], finite = float32(centred), finite && math.Abs(centred) <= math.MaxFloat32
	}
	return finite
}

const (
	problemTooFar  = "a value is too large beside the training rows for a distance to be measured: check its units"
	problemZeroRow = "the row is all zeros, so it has no cosine distance: remove it, or skip such rows with " + option.Missing + " drop"
)

// framer reads rows for a frame, on one goroutine. Its results are ready for
// frame.narrow and valid until its next call.
type framer struct {
	*frame
	mapper *prepare.Mapper
	values []float64
}

func (f *frame) newFramer() *framer {
	return &framer{frame: f, mapper: f.pipeline.NewMapper(), values: make([]float64, f.width())}
}

// row returns row i, or false if it lacks a value or a direction.
func (f *framer) row(data *dataset.Dataset, i int) ([]float64, bool) {
	if f.raw {
		values := data.Row(f.values, i)
		return values, !slices.ContainsFunc(values, math.IsNaN)
	}
	features, ok := f.mapper.Row(data, i)
	if !ok {
		return nil, false
	}
	return f.direction(features)
}

// store writes the stored form of a row that a user's program gave.
func (f *framer) store(stored []float32, row []float64) error {
	values, err := f.mapper.Apply(row)
	if err != nil {
		return err
	}
	if f.raw {
		values = row
	}
	values, ok := f.direction(values)
	if !ok {
		return &dataset.Error{Row: -1, Problem: problemZeroRow}
	}
	if !f.narrow(stored, values) {
		return &dataset.Error{Row: -1, Problem: problemTooFar}
	}
	return nil
}

func (f *framer) direction(features []float64) ([]float64, bool) {
	if !f.cosine {
		return features, true
	}
	copy(f.values, features)
	return f.values, normalise(f.values)
}

// normalise gives a vector length 1, unless it is zero.
func normalise[T float32 | float64](vector []T) bool {
	largest, total := 0.0, 0.0
	for _, value := range vector {
		largest = max(largest, math.Abs(float64(value)))
	}
	if largest == 0 {
		return false
	}
	for _, value := range vector {
		// Relative to the largest, no square overflows or vanishes.
		relative := float64(value) / largest
		total += float64(relative * relative)
	}
	length := math.Sqrt(total)
	for j, value := range vector {
		vector[j] = T(float64(value) / largest / length)
	}
	return true
}

func widened(values []float32) []float64 {
	wide := make([]float64, len(values))
	for j, value := range values {
		wide[j] = float64(value)
	}
	return wide
}
