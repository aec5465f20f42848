package exact

import (
	"math"
	"math/bits"
)

// quotient returns the float64 nearest a sum over a divisor other than 0; a subnormal result
// may be one step off. math/big would be too slow, since a model takes a mean for each unit.
func quotient(s Sum, divisor float64) float64 {
	s.carry()
	if s.digits[len(s.digits)-1] < 0 {
		for i := range s.digits {
			s.digits[i] = -s.digits[i]
		}
		return -quotient(s, divisor)
	}
	high, low, exponent, inexact := s.leadingBits()
	if high == 0 || math.IsInf(divisor, 0) {
		return 0
	}
	fraction, divisorExponent := math.Frexp(math.Abs(divisor))
	whole, remainder := bits.Div64(high, low, uint64(math.Ldexp(fraction, 53))<<11)
	if inexact || remainder != 0 {
		// This bit is far below those that a float64 keeps, so it only breaks a false tie.
		whole |= 1
	}
	return math.Copysign(math.Ldexp(float64(whole), exponent+64-divisorExponent), divisor)
}

// leadingBits returns the first 127 bits of a carried sum that is not negative, in units
// of 2^exponent. inexact says that some later bit is set.
func (s *Sum) leadingBits() (high, low uint64, exponent int, inexact bool) {
	top := len(s.digits) - 1
	for top > 0 && s.digits[top] == 0 {
		top--
	}
	digit := func(below int) uint64 {
		if below > top {
			return 0
		}
		return uint64(s.digits[top-below])
	}
	high = digit(0)
	middle := digit(1)<<digitBits | digit(2)
	last := digit(3)<<digitBits | digit(4)
	shift := bits.LeadingZeros64(high) - 1
	high = high<<shift | middle>>(64-shift)
	low = middle<<shift | last>>(64-shift)
	inexact = last<<shift != 0
	for below := 5; below <= top && !inexact; below++ {
		inexact = digit(below) != 0
	}
	return high, low, digitBits*(top-2) - 1074 - shift, inexact
}
