package exact

import "math"

// Log1p returns the natural logarithm of 1 + x, for x above -1, with the same
// bits on every machine. Those of math.Log1p depend on fused multiply-adds.
func Log1p(x float64) float64 {
	sum := 1 + x
	if sum == 1 {
		return x
	}
	mantissa, exponent := math.Frexp(sum)
	if mantissa < math.Sqrt2/2 {
		mantissa, exponent = 2*mantissa, exponent-1
	}
	// log m = 2 atanh s = 2 (s + s^3/3 + s^5/5 + ...), and here |s| < 0.172.
	s := (mantissa - 1) / (mantissa + 1)
	square, series := float64(s*s), 0.0
	for k := 23.0; k > 0; k -= 2 {
		series = float64(series*square) + 1/k
	}
	log := float64(float64(exponent)*math.Ln2) + float64(2*s*series)
	// The ratio makes up for the rounding of 1 + x.
	return float64(log * (x / (sum - 1)))
}

// Asinh returns the inverse hyperbolic sine, with the same bits on every machine.
func Asinh(x float64) float64 {
	size := math.Abs(x)
	if size > 1<<500 {
		return math.Copysign(Log1p(size)+math.Ln2, x)
	}
	square := float64(size * size)
	return math.Copysign(Log1p(size+square/(1+math.Sqrt(1+square))), x)
}
