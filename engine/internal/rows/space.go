package rows

import (
	"math"
	"slices"
	"sync"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
)

// Space is where a map's rows and prototypes lie: at (features - Centre)·Gain, in
// float32. Centring in float64 first keeps the digits of values with a large
// offset, such as timestamps.
type Space struct {
	Pipeline *prepare.Pipeline
	Metric   Metric
	// Centre is the median of a sample, or the origin.
	Centre []float64
	// Gain is 1, or the power of two that brings extreme data into range.
	Gain float64
	// Sparse says that rows are held, and measured, as [backend.SparseRows]. The centre is then the origin.
	Sparse bool
	// raw says that the pipeline only divides, by divisor. The space then skips
	// it and scales distances instead, so that pixels stay whole numbers.
	raw     bool
	divisor float64
	// gaps returns how a distance skips them, or nil if they are filled in.
	gaps func() *backend.Gaps
}

// NewSpace returns a space that is centred on the origin, with a gain of 1.
func NewSpace(pipeline *prepare.Pipeline, metric Metric) *Space {
	s := &Space{Pipeline: pipeline, Metric: metric, Centre: make([]float64, len(pipeline.Features())), Gain: 1, divisor: 1}
	s.gaps = sync.OnceValue(s.findGaps)
	if divisor, ok := pipeline.Divisor(); ok && metric.shiftable {
		s.raw = true
		s.divisor = divisor
	}
	return s
}

// Width returns the number of features.
func (s *Space) Width() int { return len(s.Centre) }

// Distance converts a backend's squared distance to the metric's, between features.
func (s *Space) Distance(squared float64) float64 {
	return s.Metric.fromSquared(squared) / s.Gain / s.divisor
}

// Features returns those of a point of the space.
func (s *Space) Features(point []float64) []float64 {
	features := s.uncentre(point)
	for j := range features {
		features[j] /= s.divisor
	}
	return features
}

// Original returns a point of the space in the user's columns and units.
func (s *Space) Original(point []float64) []float64 {
	if s.raw {
		return s.uncentre(point)
	}
	return s.Pipeline.Invert(s.uncentre(point))
}

func (s *Space) uncentre(point []float64) []float64 {
	values := make([]float64, len(point))
	for j, value := range point {
		values[j] = value/s.Gain + s.Centre[j]
	}
	return values
}

// narrow writes the point for a mapper's values, and reports whether it is finite.
func (s *Space) narrow(point []float32, values []float64) bool {
	finite := true
	for j, value := range values {
		centred := (value - s.Centre[j]) * s.Gain
		point[j] = float32(centred)
		finite = finite && math.Abs(centred) <= math.MaxFloat32
	}
	return finite
}

// keepsFloats reports whether a row of float32 is its own point.
func (s *Space) keepsFloats() bool {
	return s.raw && s.Gain == 1 && !slices.ContainsFunc(s.Centre, func(centre float64) bool { return centre != 0 })
}

// keepsBytes reports whether a row of bytes, less a centre of bytes, is its point.
func (s *Space) keepsBytes() bool {
	notByte := func(v float64) bool { return !(v >= 0 && v <= math.MaxUint8 && v == math.Floor(v)) }
	return s.raw && s.Gain == 1 && !slices.ContainsFunc(s.Centre, notByte)
}

// CheckSkipped refuses a whole row that the metric cannot measure, unless the pipeline
// or the data lets such rows go.
func (s *Space) CheckSkipped(data *dataset.Dataset, skipped []bool) error {
	if skipsUnmeasurable(data.Schema()) || skipsUnmeasurable(s.Pipeline.Schema()) {
		return nil
	}
	for i := range skipped {
		if skipped[i] && !slices.ContainsFunc(data.Row(nil, i), math.IsNaN) {
			return data.Errorf(i, problemZeroRow)
		}
	}
	return nil
}

func skipsUnmeasurable(schema dataset.Schema) bool {
	return schema.Missing == dataset.MissingDrop || schema.Missing == dataset.MissingMean
}

// Converted returns a copy of some values as another type of number.
func Converted[To float32 | float64, From float32 | float64 | int | int64](values []From) []To {
	converted := make([]To, len(values))
	for j, value := range values {
		converted[j] = To(value)
	}
	return converted
}
