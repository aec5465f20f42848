package exact

import (
	"math"
	"math/bits"

	"github.com/topolearn/topolearn/engine/backend"
)

// Rounder leaves the nearest whole number in the low bits of its sum with a
// float64 under 2^51 in size.
const Rounder = 0x1.8p52

// NewFixedPoint chooses how to sum up to the given number of rows. largest
// bounds each column's values in size, and spread is their typical size: the
// last limb's step is at most 2^-24 of that, whatever the outliers.
func NewFixedPoint(rows int, largest, spread []float64) backend.FixedPoint {
	f := backend.FixedPoint{
		Scales: make([]float64, len(largest)),
		Limbs:  1,
		Bits:   min(50, 62-bits.Len(uint(rows))),
	}
	for j := range largest {
		_, top := math.Frexp(largest[j])
		f.Scales[j] = math.Ldexp(1, f.Bits-top)
		if spread[j] > 0 {
			_, typical := math.Frexp(spread[j])
			needed := top - (typical - 25)
			f.Limbs = max(f.Limbs, (needed+f.Bits-1)/f.Bits)
		}
	}
	return f
}

// AddRow adds a multiple of a row to sums, Limbs x columns. Rounding to even is
// symmetric, so the opposite weight takes away just what a weight added.
func AddRow(f backend.FixedPoint, sums []int64, row []float32, weight int64) {
	shift := float64(uint64(1) << f.Bits)
	for j, value := range row {
		rest := float64(float64(float64(value)*f.Scales[j]) * float64(weight))
		for limb := range f.Limbs {
			whole := (rest + Rounder) - Rounder
			sums[limb*len(row)+j] += int64(whole)
			rest = float64((rest - whole) * shift)
		}
	}
}

// ReadSums converts the columns of sums from first on back to float64.
func ReadSums(f backend.FixedPoint, dst []float64, sums []int64, first int) {
	columns, shift := len(f.Scales), 1/float64(uint64(1)<<f.Bits)
	if f.Limbs == 1 {
		for i, sum := range sums[first:][:len(dst)] {
			dst[i] = float64(sum) * reciprocal(f.Scales[first+i])
		}
		return
	}
	for i := range dst {
		total := 0.0
		for limb := f.Limbs - 1; limb >= 0; limb-- {
			total = float64(total*shift) + float64(sums[limb*columns+first+i])
		}
		dst[i] = total / f.Scales[first+i]
	}
}

// reciprocal is exact for a power of two whose exponent is under 1023 in size.
func reciprocal(power float64) float64 {
	return math.Float64frombits(2046<<52 - math.Float64bits(power))
}
