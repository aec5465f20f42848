package simd

import "math"

// MostStrips is how many strips Ranges or Squares can add up without rounding.
const MostStrips = 256

const (
	// squaresBias rounds each square, which is under 1, to a multiple of 2^-43.
	squaresBias = 2 * MostStrips
	// What that leaves of a square this large or larger is a multiple of 2^-88, and adds up to 2^-36 at most.
	leastSquare = 0x1p-36
)

// Ranges gathers the extremes and the sum at each position of some strips of values.
type Ranges struct {
	Lowest, Highest []float32
	// smallest holds the least size other than 0.
	smallest []float32
	totals   []float64
}

// NewRanges takes the length of a strip.
func NewRanges(size int) *Ranges {
	return &Ranges{make([]float32, size), make([]float32, size), make([]float32, size), make([]float64, size)}
}

// Total returns the sum at a position, and whether it is exact. It is not if a value was NaN.
func (r *Ranges) Total(at int) (total float64, isExact bool) {
	// A float64 has 29 bits more than a float32.
	largest := float64(max(-r.Lowest[at], r.Highest[at]))
	return r.totals[at], MostStrips*largest <= 0x1p29*float64(r.smallest[at]) && !math.IsNaN(r.totals[at])
}

// FindRanges starts r afresh with up to MostStrips whole strips.
func (k *Kernels) FindRanges(r *Ranges, strips []float32) {
	size := len(r.totals)
	infinity := float32(math.Inf(1))
	for at := range size {
		r.Lowest[at], r.Highest[at], r.smallest[at], r.totals[at] = infinity, -infinity, infinity, 0
	}
	whole := k.wholeOf(size)
	for ; len(strips) > 0; strips = strips[size:] {
		if whole > 0 {
			rangesAVX2(strips[:whole], r.Lowest, r.Highest, r.smallest, r.totals)
		}
		r.addPortable(strips[:size], whole)
	}
}

func (r *Ranges) addPortable(strip []float32, from int) {
	for at := from; at < len(strip); at++ {
		value := strip[at]
		r.totals[at] += float64(value)
		if value < r.Lowest[at] {
			r.Lowest[at] = value
		}
		if value > r.Highest[at] {
			r.Highest[at] = value
		}
		if size := float32(math.Abs(float64(value))); size < r.smallest[at] && size > 0 {
			r.smallest[at] = size
		}
	}
}

// Squares sums ((value - mean)·factor)² at each position of some strips. Each must be under 1.
// A sum is kept in two parts, neither of which rounds (Rump, Ogita and Oishi, 2008).
type Squares struct {
	means, factors []float64
	// least holds the least square other than 0.
	coarse, fine, least []float64
}

// NewSquares takes a mean and a factor for each position of a strip.
func NewSquares(means, factors []float64) *Squares {
	size := len(means)
	return &Squares{means, factors, make([]float64, size), make([]float64, size), make([]float64, size)}
}

// Total returns the two parts of the sum at a position, and whether they are exact. They are not if a value was NaN.
func (s *Squares) Total(at int) (coarse, fine float64, isExact bool) {
	return s.coarse[at] - squaresBias, s.fine[at], s.least[at] >= leastSquare && !math.IsNaN(s.coarse[at])
}

// SumSquares starts s afresh with up to MostStrips whole strips.
func (k *Kernels) SumSquares(s *Squares, strips []float32) {
	size := len(s.means)
	for at := range size {
		s.coarse[at], s.fine[at], s.least[at] = squaresBias, 0, 1
	}
	whole := k.wholeOf(size)
	for ; len(strips) > 0; strips = strips[size:] {
		if whole > 0 {
			squaresAVX2(strips[:whole], s.means, s.factors, s.coarse, s.fine, s.least)
		}
		s.addPortable(strips[:size], whole)
	}
}

func (s *Squares) addPortable(strip []float32, from int) {
	for at := from; at < len(strip); at++ {
		deviation := (float64(strip[at]) - s.means[at]) * s.factors[at]
		square := float64(deviation * deviation)
		coarse := s.coarse[at] + square
		s.fine[at] += square - (coarse - s.coarse[at])
		s.coarse[at] = coarse
		if square < s.least[at] && square > 0 {
			s.least[at] = square
		}
	}
}

// wholeOf returns how much of a strip of float32 values the AVX2 kernels take.
func (k *Kernels) wholeOf(size int) int {
	if !k.hasAVX2() {
		return 0
	}
	return size &^ 7
}
