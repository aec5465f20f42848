package locality

import (
	"math"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/simd"
)

// lanes is the float64 values in the widest vector.
const lanes = 8

// candidates holds the points found most lately, laid out so that vector
// kernels can take all their powers at once.
type candidates struct {
	points []int32
	added  int
	// edges has a row for each axis, which holds every candidate's u - x.
	edges vector.Rows
	// costs holds the lifted |u - x|².
	costs []float64
	// powers and slopes are scratch.
	powers, slopes []float64
}

func newCandidates(room, width int) candidates {
	room = (room + lanes - 1) / lanes * lanes
	return candidates{
		points: make([]int32, room), edges: vector.NewRows(width, room),
		costs: make([]float64, room), powers: make([]float64, room), slopes: make([]float64, width),
	}
}

func (c *candidates) reset() { c.added = 0 }

// add takes the place of the oldest candidate once there is no more room.
func (c *candidates) add(points *cloud.Cloud, point int32, x []float64) {
	at, cost := c.added%len(c.points), points.Lifts[point]
	for j, value := range points.Points.At(int(point)) {
		y := value - x[j]
		c.edges.Values[j*c.edges.Width+at] = y
		cost += float64(y * y)
	}
	c.points[at], c.costs[at] = point, cost
	c.added++
}

// nearest returns the candidate of least power, as backend.Query defines it.
func (c *candidates) nearest(kernels *simd.Kernels, offset []float64) (point int32, power float64) {
	count := min(c.added, len(c.points))
	powers := c.powers[:(count+lanes-1)/lanes*lanes]
	copy(powers, c.costs)
	for j, value := range offset {
		c.slopes[j] = -2 * value
	}
	kernels.Combine(powers, c.slopes, c.edges.Values, c.edges.Width)
	at, power := 0, math.Inf(1)
	for k, value := range powers[:count] {
		if value < power {
			at, power = k, value
		}
	}
	return c.points[at], power
}
