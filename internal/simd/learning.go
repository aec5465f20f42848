package simd

import "math"

// floatLanes is the float32 values that the kernels of this file take at a time.
const floatLanes = 8

// wholeFloats returns how many of n values the assembly takes.
func (k *Kernels) wholeFloats(n int) int {
	if !k.hasAVX2() {
		return 0
	}
	return n &^ (floatLanes - 1)
}

// Transpose writes the rows x columns of src as the columns x rows of dst.
func (k *Kernels) Transpose(dst []float32, dstStride int, src []float32, srcStride, rows, columns int) {
	// The kernel checks no bounds.
	_, _ = dst[(columns-1)*dstStride+rows-1], src[(rows-1)*srcStride+columns-1]
	wholeRows, wholeColumns := k.wholeFloats(rows), k.wholeFloats(columns)
	// A few columns at a time, so that the lines of dst fill while they are in the cache.
	const columnsAtOnce = 32
	for first := 0; first < wholeColumns; first += columnsAtOnce {
		for i := 0; i < wholeRows; i += floatLanes {
			transposeAVX2(dst[first*dstStride+i:], dstStride, src[i*srcStride+first:], srcStride, min(columnsAtOnce, wholeColumns-first))
		}
	}
	for i := range rows {
		first := 0
		if i < wholeRows {
			first = wholeColumns
		}
		for j := first; j < columns; j++ {
			dst[j*dstStride+i] = src[i*srcStride+j]
		}
	}
}

// Gate copies each value whose gate is above 0, and writes 0 for the others. With
// the values as their own gates it is a rectifier. Any of the slices may be the same.
func (k *Kernels) Gate(dst, values, gates []float32) {
	whole := k.wholeFloats(len(dst))
	if whole > 0 {
		gateAVX2(dst[:whole], values[:whole], gates[:whole])
	}
	for j := whole; j < len(dst); j++ {
		if gates[j] > 0 {
			dst[j] = values[j]
		} else {
			dst[j] = 0
		}
	}
}

// Misses writes outputs - targets, but 0 where a target is at its lowest or highest and the output lies beyond that.
func (k *Kernels) Misses(dst, outputs, targets, lowest, highest []float32) {
	whole := k.wholeFloats(len(dst))
	if whole > 0 {
		missesAVX2(dst[:whole], outputs[:whole], targets[:whole], lowest[:whole], highest[:whole])
	}
	for j := whole; j < len(dst); j++ {
		dst[j] = outputs[j] - targets[j]
		if dst[j] < 0 && targets[j] <= lowest[j] || dst[j] > 0 && targets[j] >= highest[j] {
			dst[j] = 0
		}
	}
}

// AdamStep holds the factors of one step of Adam (Kingma and Ba, 2015).
type AdamStep struct {
	Rate float32
	// MeanShare and SquareShare are the new slope's part of the running averages: 1-β₁ and 1-β₂.
	MeanShare, SquareShare float32
	// Kept multiplies each weight, which decays if it is under 1.
	Kept float32
}

// adamFloor, added to each slope and its square, stands for Adam's ε². It also keeps the
// averages of an idle weight from decaying into subnormal numbers, which are slow.
const adamFloor = 1e-16

// Adam updates the running means and mean squares of some slopes, and moves the weights against them.
func (k *Kernels) Adam(step AdamStep, weights, slopes, means, squares []float32) {
	whole := k.wholeFloats(len(weights))
	if whole > 0 {
		factors := [5]float32{step.Rate, step.MeanShare, step.SquareShare, step.Kept, adamFloor}
		adamAVX2(weights[:whole], slopes[:whole], means[:whole], squares[:whole], &factors)
	}
	adamPortable(step, weights[whole:], slopes[whole:], means[whole:], squares[whole:])
}

func adamPortable(step AdamStep, weights, slopes, means, squares []float32) {
	for j := range weights {
		slope := slopes[j] + adamFloor
		square := float32(slope*slope) + adamFloor
		means[j] += float32((slope - means[j]) * step.MeanShare)
		squares[j] += float32((square - squares[j]) * step.SquareShare)
		weights[j] = float32(weights[j]*step.Kept) - means[j]*step.Rate/float32(math.Sqrt(float64(squares[j])))
	}
}
