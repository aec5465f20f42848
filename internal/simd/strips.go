package simd

import (
	"context"
	"math"
	"runtime"
	"sync/atomic"

	"github.com/topolearn/topolearn/internal/parallel"
)

// These take a strip of values, which may hold several short rows. The other
// slices have an entry for each value.

// StripValues is enough to make a kernel's call worthwhile, and stays in the first-level cache.
const StripValues = 256

const float64Lanes = 4

// AllFinite is true only if no value is NaN or infinite. It may be false for huge ones too.
func (k *Kernels) AllFinite(values []float32) bool { return k.Norm(values) <= math.MaxFloat32 }

// AllFiniteInParallel is AllFinite for many values, which one core cannot read as fast as the memory gives them.
func (k *Kernels) AllFiniteInParallel(values []float32) bool {
	const valuesPerTask = 1 << 20
	var doubt atomic.Bool
	// This context never ends.
	_ = parallel.Blocks(context.Background(), runtime.GOMAXPROCS(0), len(values), valuesPerTask, func(_, first, end int) {
		if !k.AllFinite(values[first:end]) {
			doubt.Store(true)
		}
	})
	return !doubt.Load()
}

// ToFloat64 converts as many values as wide holds.
func (k *Kernels) ToFloat64(wide []float64, narrow []float32) {
	whole := len(wide) &^ (float64Lanes - 1)
	k.toFloat64(wide[:whole], narrow[:whole])
	toFloat64Portable(wide[whole:], narrow[whole:])
}

// Rescale turns each value into (value - centre) / spread.
func (k *Kernels) Rescale(values, centres, spreads []float64) {
	whole := len(values) &^ (float64Lanes - 1)
	k.rescale(values[:whole], centres[:whole], spreads[:whole])
	rescalePortable(values[whole:], centres[whole:], spreads[whole:])
}

// Place makes each point (value - centre)·gain. It widens largest and smallest by
// the size of value - centre, unless that is 0 or NaN.
func (k *Kernels) Place(points []float32, values, centres, largest, smallest []float64, gain float64) {
	whole := len(values) &^ (float64Lanes - 1)
	k.place(points[:whole], values[:whole], centres[:whole], largest[:whole], smallest[:whole], gain)
	placePortable(points[whole:], values[whole:], centres[whole:], largest[whole:], smallest[whole:], gain)
}

// Sizes widens largest and smallest by the size of each value, unless that is 0 or NaN.
func (k *Kernels) Sizes(values, largest, smallest []float32) {
	whole := len(values) &^ (2*float64Lanes - 1)
	k.sizes(values[:whole], largest[:whole], smallest[:whole])
	sizesPortable(values[whole:], largest[whole:], smallest[whole:])
}

func sizesPortable(values, largest, smallest []float32) {
	for j, value := range values {
		size := math.Float32frombits(math.Float32bits(value) &^ (1 << 31))
		if size > largest[j] {
			largest[j] = size
		}
		if size < smallest[j] && size > 0 {
			smallest[j] = size
		}
	}
}

func toFloat64Portable(wide []float64, narrow []float32) {
	for j := range wide {
		wide[j] = float64(narrow[j])
	}
}

func rescalePortable(values, centres, spreads []float64) {
	for j, value := range values {
		values[j] = (value - centres[j]) / spreads[j]
	}
}

func placePortable(points []float32, values, centres, largest, smallest []float64, gain float64) {
	for j, value := range values {
		centred := value - centres[j]
		points[j] = float32(centred * gain)
		size := math.Abs(centred)
		if size > largest[j] {
			largest[j] = size
		}
		if size < smallest[j] && size > 0 {
			smallest[j] = size
		}
	}
}
