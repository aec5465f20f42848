package rows

import (
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
)

// Metric is a distance between rows. Backends measure a squared Euclidean or Manhattan
// distance, so a metric says where rows must lie for that to rank them, and how to convert it.
type Metric struct {
	// Scale suits the metric where none is asked for. If empty, the data decides.
	Scale dataset.Scale

	fromSquared func(squared float64) float64
	// shiftable says that moving and scaling all rows alike changes no winner.
	shiftable bool
	// unitLength says that rows and prototypes are kept at length 1.
	unitLength bool
	manhattan  bool
}

// The metrics. Cosine is 1 - cos.
var (
	Euclidean = Metric{fromSquared: math.Sqrt, shiftable: true}
	Manhattan = Metric{fromSquared: math.Sqrt, shiftable: true, manhattan: true}
	Cosine    = Metric{Scale: dataset.ScaleNone, fromSquared: func(squared float64) float64 { return squared / 2 }, unitLength: true}
)

// constrains reports whether Constrain can change or refuse a vector.
func (m Metric) constrains() bool { return m.unitLength }

// Constrain moves a vector to where the metric's rows lie, and reports whether it could.
func Constrain[T float32 | float64](m Metric, vector []T) bool {
	return !m.unitLength || Normalise(vector)
}

// Normalise gives a vector length 1, unless it is zero.
func Normalise[T float32 | float64](vector []T) bool {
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
