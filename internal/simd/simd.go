// Package simd holds the CPU's inner loops: AVX-512, AVX2 and NEON assembly, and
// portable twins. Every set gives the same bits, except in Norm, the rough
// distance and the float32 scores, which only ever pick candidates.
package simd

//go:generate go run -C generate . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg simd

import (
	"fmt"
	"strings"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/exact"
)

// Kernels is one set of inner loops.
type Kernels struct {
	Name string
	// lanes is the float32 values in a vector. Kernels take whole vectors, and
	// their portable twins finish the rest.
	lanes int
	// scorers[v-1] takes a panel v vectors wide.
	scorers []scorer
	// sketchScorers are scorers for sketches, in vectors of sketchLanes.
	sketchScorers []sketchScorer
	sketchLanes   int
	quantise      func(sketch []int16, row []float32, scale float32) int32
	roughDistance func(x, w []float32) float32
	pixelDistance func(row []uint8, fixed []int16) float32
	// prefetch may be nil.
	prefetch  func(bytes []uint8)
	lowest    func(scores []float32) float32
	below     func(units []int32, scores []float32, threshold float32) int
	distance  func(x, w []float32) float64
	distances func(squared []float64, rows []float32, listed []int32, prototypes []float32, units []int32, columns int)
	norm      func(row []float32) float32
	widen     func(row []float32, bytes []uint8, offsets []float32)
	addFixed  func(sums []int64, row []float32, scales []float64, sign, rounder float64)
	addBytes  func(sums []int64, bytes []uint8, offsets []int64, sign int64)
	addScaled func(totals []float64, weight float64, values []float64)
	combine   func(totals, weights, matrix []float64, stride int)
	approach  func(w, x []float32, share, flush float32)
	rank      func(winners []int32, margins, tile, norms, heats []float32, limits *[6]float32, rows []float32, next []int32, pace int)
	narrowKernels
}

// narrowKernels have assembly for AVX2, which the AVX-512 set shares. With VNNI it has its own scoreGroup.
type narrowKernels struct {
	// Carries says that the searches which carry bounds run in assembly. Their
	// portable twins are slower than the other searches.
	Carries    bool
	interleave func(tile, norms, rows []float32, starts []int32, columns int)
	spend      func(margins []float32, winners []int32, losses []float32, shrink float32)
	scoreGroup func(scores []int32, bounds []float32, stride int, rows []int16, norms, listed, panel []int32, pairs int, rounding, allowance float32)
	loosen     func(bounds, drifts []float32) float32
	moveRows   func(table []int64, rows []float32, columns int, scales []float64, moves []Move, rounder float64)
	toFloat64  func(wide []float64, narrow []float32)
	rescale    func(values, centres, spreads []float64)
	place      func(points []float32, values, centres, largest, smallest []float64, gain float64)
	addTwice   func(high, low, values []float64) int
	sizes      func(values, largest, smallest []float32)
}

var available = append(processorKernels(), portable())

// Available returns the sets that this processor runs, the fastest first.
func Available() []*Kernels { return available }

// Best returns the fastest set.
func Best() *Kernels { return available[0] }

// For returns the set that a model on this backend uses on the host: the one
// that the backend names, and otherwise the fastest. A nil backend is the default CPU.
func For(device backend.Backend) *Kernels {
	if kernels, err := Named(backend.CapabilitiesOf(device).Kernels); err == nil {
		return kernels
	}
	return Best()
}

// Named returns a set by name; "" and "auto" are the fastest.
func Named(name string) (*Kernels, error) {
	var names []string
	for _, k := range available {
		if name == k.Name || name == "" || name == "auto" {
			return k, nil
		}
		names = append(names, k.Name)
	}
	return nil, fmt.Errorf("this processor has no %q kernels: use auto, %s", name, strings.Join(names, ", "))
}

// Distance is exact.Distance.
func (k *Kernels) Distance(x, w []float32) float64 { return k.distance(x, w[:len(x)]) }

// Distances sets squared[at] to the Distance from the row listed[at] to the prototype units[at].
func (k *Kernels) Distances(squared []float64, rows []float32, listed []int32, prototypes []float32, units []int32, columns int) {
	k.distances(squared, rows, listed[:len(squared)], prototypes, units[:len(squared)], columns)
}

// Norm is a row's squared norm, summed in float32.
func (k *Kernels) Norm(row []float32) float32 {
	whole := len(row) &^ (k.lanes - 1)
	total := normPortable(row[whole:])
	if whole > 0 {
		total += k.norm(row[:whole])
	}
	return total
}

// Quantise rounds row·scale to the nearest whole numbers, and returns the sum
// of their squares, which must be under 2^30.
func (k *Kernels) Quantise(sketch []int16, row []float32, scale float32) int32 {
	whole := len(row) &^ (k.lanes - 1)
	return k.quantise(sketch[:whole], row[:whole], scale) + quantisePortable(sketch[whole:], row[whole:], scale)
}

// Widen sets row[j] to float32(bytes[j]) - offsets[j].
func (k *Kernels) Widen(row []float32, bytes []uint8, offsets []float32) {
	whole := len(row) &^ (k.lanes - 1)
	k.widen(row[:whole], bytes[:whole], offsets[:whole])
	widenPortable(row[whole:], bytes[whole:], offsets[whole:])
}

// AddRow is exact.AddRow.
func (k *Kernels) AddRow(f backend.FixedPoint, sums []int64, row []float32, weight int64) {
	if f.Limbs > 1 {
		exact.AddRow(f, sums, row, weight)
		return
	}
	whole := len(row) &^ (k.lanes/2 - 1)
	if whole > 0 {
		k.addFixed(sums[:whole], row[:whole], f.Scales[:whole], float64(weight), exact.Rounder)
	}
	addFixedPortable(sums[whole:], row[whole:], f.Scales[whole:], float64(weight), exact.Rounder)
}

// AddBytes adds sign·(bytes - offsets) to sums. The sign is 1 or -1, and the offsets are under 2^30 in size.
func (k *Kernels) AddBytes(sums []int64, bytes []uint8, offsets []int64, sign int64) {
	whole := len(bytes) &^ (k.lanes - 1)
	if whole > 0 {
		k.addBytes(sums[:whole], bytes[:whole], offsets[:whole], sign)
	}
	addBytesPortable(sums[whole:], bytes[whole:], offsets[whole:], sign)
}

// AddScaled adds weight·values to totals, rounding each product first.
func (k *Kernels) AddScaled(totals []float64, weight float64, values []float64) {
	whole := len(totals) &^ (k.lanes/2 - 1)
	if whole > 0 {
		k.addScaled(totals[:whole], weight, values[:whole])
	}
	addScaledPortable(totals[whole:], weight, values[whole:])
}

// flushGap, added and taken away, rounds a gap to a multiple of 2^-101. A prototype
// then never decays into subnormal numbers, which are slow on many processors.
const flushGap = 0x1p-77

// Approach moves w by a share of the way to x.
func (k *Kernels) Approach(w []float32, share float32, x []float32) {
	whole := len(w) &^ (k.lanes - 1)
	if whole > 0 {
		k.approach(w[:whole], x[:whole], share, flushGap)
	}
	approachPortable(w[whole:], x[whole:], share, flushGap)
}
