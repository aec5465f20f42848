package simd

// roughColumns is the least width at which float32 is the quicker way to a distance.
const roughColumns = 32

// Contest finds the nearest to a row of the prototypes that enter it, as the
// reference distance would. It needs that distance only for near ties.
type Contest struct {
	kernels    *Kernels
	prototypes []float32
	columns    int
	roughError

	// With pixels, the row is bytes, and row is nil until it is needed.
	pixels        *Pixels
	bytes, padded []uint8
	row, scratch  []float32

	// Winner is -1 until a unit enters.
	Winner int
	// reference is negative until it is needed.
	rough, reference float64
	// last is the rough distance of the unit that entered last.
	last float64
}

// NewContest returns one among prototypes of so many columns.
func (k *Kernels) NewContest(prototypes []float32, columns int) Contest {
	return Contest{kernels: k, prototypes: prototypes, columns: columns, roughError: newRoughError(columns)}
}

// Begin starts afresh with a row.
func (c *Contest) Begin(row []float32) {
	c.row = row
	c.bytes = nil
	c.Winner = -1
}

// BeginBytes is Begin for a contest that Pixels made.
func (c *Contest) BeginBytes(row []uint8) {
	copy(c.padded, row)
	c.row = nil
	c.bytes = c.padded
	c.Winner = -1
}

// Enter reports whether a unit takes the lead. Units may enter in any order.
func (c *Contest) Enter(unit int) bool {
	var rough float64
	reference := -1.0
	switch {
	case c.bytes != nil:
		rough = c.pixels.roughDistance(c.bytes, unit)
	case c.columns < roughColumns || c.slack > 0.25:
		reference = c.referenceTo(unit)
		rough = reference
	default:
		rough = c.kernels.rough(c.row, c.prototypes[unit*c.columns:][:c.columns])
	}
	if rough > largestRough {
		rough = largestRough
	}
	c.last = rough
	if c.Winner >= 0 && c.above(c.above(rough)) >= c.rough {
		if rough > c.above(c.Reach()) {
			return false
		}
		if reference < 0 {
			reference = c.referenceTo(unit)
		}
		if leader := c.Distance(); reference > leader || reference == leader && unit > c.Winner {
			return false
		}
	}
	c.Winner = unit
	c.rough = rough
	c.reference = reference
	return true
}

func (c *Contest) referenceTo(unit int) float64 {
	if c.row == nil {
		c.row = c.scratch
		c.kernels.Widen(c.row, c.bytes, c.pixels.offsets)
	}
	return c.kernels.distance(c.row, c.prototypes[unit*c.columns:][:c.columns])
}

// Reach is no less than the winner's squared distance, unless that is past 1e38.
func (c *Contest) Reach() float64 { return c.above(c.rough) }

// LastFloor is no more than the distance, not squared, of the unit that entered last.
func (c *Contest) LastFloor() float64 { return c.leastRoot(c.last) }

// Distance returns the winner's reference distance.
func (c *Contest) Distance() float64 {
	if c.reference < 0 {
		c.reference = c.referenceTo(c.Winner)
	}
	return c.reference
}
