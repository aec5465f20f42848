package cpu

import "math"

// drift says how far the prototypes have moved since a search last saw them. By the
// triangle inequality, no row's distance to one has changed by more than that.
type drift struct {
	seen []float32
	// moved holds no less than the distance that each unit has moved.
	moved []float64
}

// measure takes in the session's prototypes. The first call finds no move.
func (d *drift) measure(s *mapSession) {
	if d.seen == nil {
		d.seen = append(d.seen, s.prototypes...)
		d.moved = make([]float64, s.Units)
		return
	}
	// The spare covers the rounding of this and of any reference distance, and a narrowing to float32.
	const spare = 1 + 0x1p-20
	for unit := range d.moved {
		d.moved[unit] = math.Sqrt(s.kernels.Distance(s.prototype(unit), d.seen[unit*s.Columns:])) * spare
	}
	copy(d.seen, s.prototypes)
}
