package simd

import "math"

// largestRough makes all distances that overflow, or nearly, count as tied.
const largestRough = math.MaxFloat32 / 2

// rough returns a squared distance that is summed in float32.
func (k *Kernels) rough(row, prototype []float32) float64 {
	whole := len(prototype) &^ (k.lanes - 1)
	return float64(k.roughDistance(row[:whole], prototype) + roughDistancePortable(row[whole:len(prototype)], prototype[whole:]))
}

// roughError bounds the error of a rough distance, and of the reference.
type roughError struct{ slack, floor float64 }

func newRoughError(columns int) roughError {
	roundings := float64(columns+8) * 0x1p-24
	return roughError{slack: 2 * roundings, floor: roundings * 0x1p-100}
}

// above is no less than the squared distance that a rough one stands for.
func (e roughError) above(rough float64) float64 { return rough*(1+e.slack) + e.floor }

// leastRoot is no more than the distance, not squared, that a rough one stands for.
func (e roughError) leastRoot(rough float64) float64 {
	if squared := (rough - e.floor) * (1 - e.slack); squared > 0 && e.slack < 1 {
		return math.Sqrt(squared)
	}
	return 0
}
