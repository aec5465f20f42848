package delaunay

import (
	"fmt"

	"github.com/topolearn/topolearn/internal/option"
)

// mostBytes is the limit on a triangulation's memory.
const mostBytes = 1 << 30

// Estimate returns how many simplices to allow for. Evenly spread points have
// somewhat over d! each once there are many; and no points have more than the
// facets of a cyclic polytope one dimension up (McMullen, 1970).
func Estimate(points, dimension int) float64 {
	spread := float64(points) * max(1, float64(dimension)/3.5)
	for j := 2; j <= dimension; j++ {
		spread *= float64(j)
	}
	lower, upper := (dimension+1)/2, (dimension+2)/2
	return min(spread, binomial(points-upper, lower)+binomial(points-lower-1, upper-1))
}

func binomial(n, k int) float64 {
	result := 1.0
	for j := range min(k, n-k) {
		result = result * float64(n-j) / float64(j+1)
	}
	return result
}

func mostCells(dimension int) int { return mostBytes / (8*(dimension+1) + 2) }

// SizeError refuses a triangulation that would not fit.
type SizeError struct {
	Points, Dimension int
	Simplices         float64
}

func (e *SizeError) Error() string {
	return fmt.Sprintf("triangulating %d points in %d dimensions may take %.2g simplices or more, and the limit of 1 GiB holds %.2g: use a smaller support, or fewer dimensions with "+option.Components,
		e.Points, e.Dimension, min(e.Simplices, 1e300), float64(mostCells(e.Dimension)))
}
