package walk

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// thinnest is the thickness, over the points' length, under which they are flat.
const thinnest = 1e-9

// span is the affine hull of some points.
type span struct {
	origin []float64
	// axes are orthonormal, one for each dimension of the span.
	axes vector.Rows
	// seed names points that make a simplex of the span's dimension.
	seed []int32
}

// newSpan keeps taking the point farthest from the span of those taken.
func newSpan(points vector.Rows) *span {
	s := &span{origin: points.At(0), axes: vector.Rows{Width: points.Width}, seed: []int32{0}}
	rest := vector.NewRows(points.Len(), points.Width)
	for i := range points.Len() {
		vector.Subtract(rest.At(i), points.At(i), s.origin)
	}
	// Taking the origin away cannot undo the rounding of a large offset.
	floor := max(vector.Largest(rest.Values)*thinnest, min(vector.Largest(points.Values)*0x1p-50, vector.Largest(rest.Values)/1024))
	for s.dimension() < points.Width {
		farthest, distance := 0, 0.0
		for i := range rest.Len() {
			if norm := vector.Norm(rest.At(i)); norm > distance {
				farthest, distance = i, norm
			}
		}
		if distance <= floor || math.IsInf(1/distance, 0) {
			break
		}
		axis := slices.Clone(rest.At(farthest))
		for k := range s.dimension() {
			vector.AddScaled(axis, -vector.Dot(axis, s.axes.At(k)), s.axes.At(k))
		}
		vector.Scale(axis, 1/vector.Norm(axis))
		for i := range rest.Len() {
			vector.AddScaled(rest.At(i), -vector.Dot(rest.At(i), axis), axis)
		}
		s.axes.Values, s.seed = append(s.axes.Values, axis...), append(s.seed, int32(farthest))
	}
	return s
}

func (s *span) dimension() int { return s.axes.Len() }

// width is that of a projected point; the span of one point still has a column.
func (s *span) width() int { return max(1, s.dimension()) }

// project writes a point in the span's axes, or as it is if the span is the
// whole space. scratch is as wide as the point.
func (s *span) project(dst, point, scratch []float64) {
	if s.dimension() == len(point) {
		copy(dst, point)
		return
	}
	clear(dst)
	vector.Subtract(scratch, point, s.origin)
	for k := range s.dimension() {
		dst[k] = vector.Dot(scratch, s.axes.At(k))
	}
}

func (s *span) projectAll(points vector.Rows) vector.Rows {
	projected, scratch := vector.NewRows(points.Len(), s.width()), make([]float64, points.Width)
	for i := range points.Len() {
		s.project(projected.At(i), points.At(i), scratch)
	}
	return projected
}
