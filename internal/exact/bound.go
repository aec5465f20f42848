package exact

import "math"

// Bound says which units a float32 search must hand to the reference distance.
//
// The search scores a unit as Bias(|w|²) - 2·x·w, summed in any order, fused or
// not, rounding to nearest. Let t = |w|² - 2·x·w, which orders units as the
// distance does, and let g be Slack. The rounding of the score, and that of
// the reference distance, is within g·(2|w|² + |x|²) + Floor. Bias takes
// 2g·|w|² off beforehand, so that for every unit
//
//	t - 4g·|w|² - g·|x|² - Floor  ≤  score  ≤  t + g·|x|² + Floor.
//
// The winner has the least t. So if unit m has the lowest score, the winner's
// is at most that plus 4g·|w_m|² + 2g·|x|² + 2·Floor. A far prototype thus
// never widens the margin of a row that it is not close to.
type Bound struct {
	Slack float64
	// Floor covers products that underflow or are flushed to zero.
	Floor float64
}

// LargestNorm is the squared norm, of a row or a prototype, up to which no
// score can overflow.
const LargestNorm = 0x1p124

// NewBound returns the bound for rows of the given width.
func NewBound(columns int) Bound {
	// One rounding a column, and spare ones for the bias and the reference.
	roundings := float64(columns+8) * 0x1p-24
	return Bound{Slack: roundings * (1 + 2*roundings), Floor: float64(columns+8) * 0x1p-124}
}

// Bias is where the score of a prototype of squared norm |w|² starts.
func (b Bound) Bias(prototypeNorm float64) float32 {
	return float32(prototypeNorm * (1 - 2*b.Slack))
}

// Holds reports whether scores can be trusted for a row, given the largest
// squared norm of any prototype. If not, the row needs the full search.
func (b Bound) Holds(rowNorm, largestPrototypeNorm float64) bool {
	return rowNorm <= LargestNorm && largestPrototypeNorm <= LargestNorm && b.Slack <= 1.0/32
}

// Threshold returns a score that the winner's does not exceed. rowNorm may be
// the row's squared norm as summed in float32.
func (b Bound) Threshold(lowest float32, rowNorm, largestPrototypeNorm float64) float32 {
	g, score := b.Slack, float64(lowest)
	rowNorm = rowNorm*(1+2*g) + b.Floor
	// From |w_m|² ≤ 2|x|² + 2|x - w_m|² and the lower limit on m's score.
	reach := (2*score + (4+2*g)*rowNorm + 2*b.Floor) * (1 + 11*g)
	threshold := score + 4*g*min(reach, largestPrototypeNorm) + 2*g*rowNorm + 2*b.Floor
	// Narrowing must not round the threshold down.
	return float32(threshold + math.Abs(threshold)*0x1p-23)
}
