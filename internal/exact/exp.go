package exact

import "math"

// ln 2 in two parts; the first has so few bits that its product with any
// exponent is exact.
const (
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// Exp is e^x to within a few units in the last place, and the same bits on
// every processor, which math.Exp is not.
func Exp(x float64) float64 {
	switch {
	case x < -746:
		return 0
	case x > 710:
		return math.Inf(1)
	case math.IsNaN(x):
		return x
	}
	k := math.RoundToEven(float64(x * math.Log2E))
	r := (x - float64(k*ln2High)) - float64(k*ln2Low)
	series := 0.0
	for _, coefficient := range inverseFactorials {
		series = float64(series*r) + coefficient
	}
	return math.Ldexp(series, int(k))
}

// 1/13! down to 1/0!: enough for |r| ≤ ln(2)/2.
var inverseFactorials = [...]float64{
	1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
	1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
}

// Log is the natural logarithm, with the same bits on every processor.
func Log(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 1) {
		return math.Log(x)
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	// log f = 2·atanh(s), whose series has odd powers of s only.
	s := (fraction - 1) / (fraction + 1)
	square, series := float64(s*s), 0.0
	for power := 23.0; power > 0; power -= 2 {
		series = float64(series*square) + 2/power
	}
	k := float64(exponent)
	return float64(k*ln2High) + (float64(s*series) + float64(k*ln2Low))
}

// Softmax replaces logits by their probabilities, and returns the logarithm of
// the sum of their exponentials: less a logit, that is its cross-entropy.
func Softmax(logits []float64) (logSum float64) {
	top := logits[0]
	for _, logit := range logits {
		top = max(top, logit)
	}
	total := 0.0
	for c, logit := range logits {
		logits[c] = Exp(logit - top)
		total += logits[c]
	}
	for c := range logits {
		logits[c] /= total
	}
	return top + Log(total)
}
