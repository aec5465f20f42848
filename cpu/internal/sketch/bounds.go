package sketch

import "math"

// Bounds that last for many passes are distances in the sketches' scale, as float32.
const (
	// Beyond exceeds every lower bound, and stands for any greater distance.
	Beyond = 1 << 17
	// spare covers narrowing a bound under Beyond, and one sum or difference of such.
	spare = 1.0 / 32
)

// Allowance returns what to take from the distance of two sketches, to be left
// with no more than that of the vectors.
func (m *Maker) Allowance() float32 { return float32(m.allowance + 2*spare) }

// AtLeast returns an upper bound for a distance.
func (m *Maker) AtLeast(distance float64) float32 {
	if scaled := distance*m.scale + spare; scaled < Beyond {
		return float32(scaled)
	}
	return Beyond
}

// AtMost returns a lower bound for a distance.
func (m *Maker) AtMost(distance float64) float32 {
	if scaled := distance*m.scale - spare; scaled < Beyond/2 {
		return float32(scaled)
	}
	return Beyond / 2
}

// Reach returns an upper bound for the distance of a unit with the given score,
// where both its sketch and the row's are faithful.
func (m *Maker) Reach(score, norm int32) float32 {
	// Halving the unit's squared length may have lost 1.
	return float32(math.Sqrt(float64(norm)+2*float64(score)+1)) + m.Allowance()
}

// ScoreWithin returns a score that no unit within reach of a row exceeds.
func (m *Maker) ScoreWithin(reach float32, norm int32) int32 {
	limit := float64(reach) + m.allowance
	if threshold := (limit*limit-float64(norm))/2 + 2; threshold < aboveAnyScore {
		return int32(threshold)
	}
	return aboveAnyScore
}
