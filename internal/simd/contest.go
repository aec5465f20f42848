package simd

import "math"

const (
	// roughColumns is the least width at which float32 is the quicker way to a distance.
	roughColumns = 32
	// largestRough makes all distances that overflow, or nearly, count as tied.
	largestRough = math.MaxFloat32 / 2
)

// Contest finds the nearest to a row of the prototypes that enter it, as the
// reference distance would. It needs that distance only for near ties.
type Contest struct {
	kernels         *Kernels
	row, prototypes []float32
	// slack and floor bound the error of a rough distance, and of the reference.
	slack, floor float64

	// Winner is -1 until a unit enters.
	Winner int
	// reference is negative until it is needed.
	rough, reference float64
}

// NewContest starts a contest among prototypes, units x len(row).
func (k *Kernels) NewContest(row, prototypes []float32) Contest {
	roundings := float64(len(row)+8) * 0x1p-24
	return Contest{kernels: k, row: row, prototypes: prototypes, slack: 2 * roundings, floor: roundings * 0x1p-100, Winner: -1}
}

// Enter reports whether a unit takes the lead. Units may enter in any order.
func (c *Contest) Enter(unit int) bool {
	prototype := c.prototypes[unit*len(c.row):][:len(c.row)]
	var rough float64
	reference := -1.0
	if len(c.row) < roughColumns || c.slack > 0.25 {
		reference = c.kernels.distance(c.row, prototype)
		rough = reference
	} else {
		whole := len(c.row) &^ (c.kernels.lanes - 1)
		rough = float64(c.kernels.roughDistance(c.row[:whole], prototype) + roughDistancePortable(c.row[whole:], prototype[whole:]))
	}
	if rough > largestRough {
		rough = largestRough
	}
	if c.Winner >= 0 && c.above(c.above(rough)) >= c.rough {
		if rough > c.above(c.Reach()) {
			return false
		}
		if reference < 0 {
			reference = c.kernels.distance(c.row, prototype)
		}
		if leader := c.Distance(); reference > leader || reference == leader && unit > c.Winner {
			return false
		}
	}
	c.Winner, c.rough, c.reference = unit, rough, reference
	return true
}

func (c *Contest) above(squared float64) float64 { return squared*(1+c.slack) + c.floor }

// Reach is no less than the winner's squared distance, unless that is past 1e38.
func (c *Contest) Reach() float64 { return c.above(c.rough) }

// Distance returns the winner's reference distance.
func (c *Contest) Distance() float64 {
	if c.reference < 0 {
		c.reference = c.kernels.Distance(c.row, c.prototypes[c.Winner*len(c.row):])
	}
	return c.reference
}
