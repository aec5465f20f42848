package locality

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// edges holds u - x for each vertex u of a face, in the face's order.
type edges struct {
	vector.Rows
	points []int32
	// products is scratch.
	products []float64
}

func (e *edges) reset() {
	e.Values = e.Values[:0]
	e.points = e.points[:0]
}

// enter is face.enter for a point of a cloud.
func (e *edges) enter(f *face, c *cloud.Cloud, point int32, x []float64) bool {
	last := len(e.points)
	e.points = append(e.points, point)
	e.Values = extended(e.Values, (last+1)*e.Width)
	edge := e.At(last)
	vector.Subtract(edge, c.Points.At(int(point)), x)
	e.products = e.products[:0]
	for k := range e.points {
		e.products = append(e.products, vector.Dot(edge, e.At(k)))
	}
	stayed := f.enter(point, c.Lifts[point], e.products)
	e.keep(f.vertices)
	return stayed
}

// keep drops the edges of the points that have left a face.
func (e *edges) keep(vertices []int32) {
	for k := 0; len(e.points) > len(vertices); {
		if k < len(vertices) && e.points[k] == vertices[k] {
			k++
			continue
		}
		e.points = slices.Delete(e.points, k, k+1)
		e.Values = slices.Delete(e.Values, k*e.Width, (k+1)*e.Width)
	}
}

// sphere sets offset to z - x, where z is the centre of a sphere through the
// vertices. It returns the power that a point needs to lower the objective.
func (e *edges) sphere(f *face, offset []float64) float64 {
	clear(offset)
	for k, value := range f.values {
		vector.AddScaled(offset, -value/f.locality, e.At(k))
	}
	power := math.Inf(1)
	for k, cost := range f.costs {
		power = min(power, cost-float64(2*vector.Dot(offset, e.At(k))))
	}
	return f.level(power)
}
