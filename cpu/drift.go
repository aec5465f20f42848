package cpu

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/parallel"
)

// drift says how far the prototypes have moved since a search last saw them. By the
// triangle inequality, no row's distance to one has changed by more than that.
type drift struct {
	seen []float32
	// moved holds no less than the distance that each unit has moved.
	moved []float64
}

// measure takes in the session's prototypes. The first call finds no move.
func (d *drift) measure(ctx context.Context, s *mapSession) error {
	if d.seen == nil {
		d.seen = slices.Clone(s.prototypes)
		d.moved = make([]float64, s.Units)
		return nil
	}
	// The spare covers the rounding of this and of any reference distance, and a narrowing to float32.
	const spare = 1 + 0x1p-20
	return parallel.Blocks(ctx, s.threads, s.Units, 1+leastSharedValues/s.distanceValues(), func(_, first, end int) {
		for unit := first; unit < end; unit++ {
			seen := d.seen[unit*s.Columns:][:s.Columns]
			d.moved[unit] = math.Sqrt(s.kernels.Distance(s.prototype(unit), seen)) * spare
			copy(seen, s.prototype(unit))
		}
	})
}
