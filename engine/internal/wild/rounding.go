package wild

import "math"

// OnlyRounding reports whether the ends of a range are one number but for
// rounding, as 0.3 and 0.1 + 0.2 are.
func OnlyRounding(low, high float64) bool {
	width := high - low
	size := max(math.Abs(low), math.Abs(high))
	switch {
	case width == 0:
		return true
	case size < 0x1p53 && low == math.Floor(low) && high == math.Floor(high):
		// Whole numbers, such as timestamps, are exact.
		return false
	case width <= size*0x1p-46:
		// This covers the 15 digits that a spreadsheet writes.
		return true
	case fitsBits(low, 24) && fitsBits(high, 24) && width <= size*0x1p-22:
		// These are a few steps of float32. A large number's steps may be real.
		return width < 0x1p-10
	}
	// What is left of a - a is tiny and has hardly any digits, unlike a value in small units.
	return size < 0x1p-40 && fitsBits(low, 8) && fitsBits(high, 8)
}

// fitsBits reports whether a value has at most so many significant bits.
func fitsBits(value float64, bits int) bool {
	fraction, _ := math.Frexp(value)
	scaled := math.Ldexp(fraction, bits)
	return scaled == math.Floor(scaled)
}
