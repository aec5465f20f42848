package walk

import (
	"math"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

const (
	// missing marks a corner that a partial simplex lacks. An axis stands in for
	// it, and must end with the coordinate 0.
	missing = -1
	// negligible is the size of coordinate that counts as 0.
	negligible = 1e-12
	// thin is the coordinate, of a neighbour, that marks a simplex as so thin that
	// its planes' rounding would spoil the next simplex's.
	thin = 1e3
)

// simplex is the basis of the simplex method.
type simplex struct {
	points   vector.Rows
	vertices []int32
	// planes is the inverse of the basis: row k gives corner k's barycentric
	// coordinate as an affine function, a slope and then a constant, of u - base.
	planes vector.Rows
	base   []float64
	// edge holds u - base and then 1; column and held are scratch.
	edge, column []float64
	held         []int32
}

func newSimplex(points vector.Rows) simplex {
	corners := points.Width + 1
	return simplex{
		points: points, vertices: make([]int32, corners), planes: vector.NewRows(corners, corners),
		edge: make([]float64, corners), column: make([]float64, corners),
	}
}

// begin makes the simplex of one vertex, with axes of the given length.
func (s *simplex) begin(vertex int32, length float64) {
	last := s.points.Width
	clear(s.planes.Values)
	for k := range last {
		s.vertices[k], s.planes.At(k)[k] = missing, 1/length
	}
	s.vertices[last] = vertex
	s.planes.At(last)[last] = 1
	s.base = s.points.At(int(vertex))
}

// load makes the simplex of the given vertices afresh, by Gauss-Jordan
// elimination. It fails if they are flat.
func (s *simplex) load(vertices []int32) bool {
	s.held = s.held[:0]
	for _, vertex := range vertices {
		if vertex != missing {
			s.held = append(s.held, vertex)
		}
	}
	length := math.Sqrt(vector.SquaredDistance(s.points.At(int(s.held[0])), s.points.At(int(s.held[len(s.held)-1]))))
	s.begin(s.held[0], max(length, 0x1p-500))
	for _, vertex := range s.held[1:] {
		s.coordinates(s.column, s.points.At(int(vertex)))
		corner, largest := -1, negligible
		for k, value := range s.column {
			if s.vertices[k] == missing && math.Abs(value) > largest {
				corner, largest = k, math.Abs(value)
			}
		}
		if corner < 0 {
			return false
		}
		s.pivot(corner, vertex)
	}
	return true
}

// renew recomputes the planes, to clear the rounding that pivots leave.
// It may move vertices to other corners.
func (s *simplex) renew() bool {
	base := s.base
	if !s.load(s.vertices) {
		return false
	}
	s.coordinates(s.column, base)
	for k, constant := range s.column {
		s.planes.At(k)[len(base)] = constant
	}
	s.base = base
	return true
}

func (s *simplex) aimAt(point []float64) {
	vector.Subtract(s.edge[:len(point)], point, s.base)
	s.edge[len(point)] = 1
}

// coordinates writes a point's barycentric coordinates.
func (s *simplex) coordinates(dst, point []float64) {
	s.aimAt(point)
	for k := range dst {
		dst[k] = vector.Dot(s.planes.At(k), s.edge)
	}
}

// replace puts a vertex in a corner. It fails if that flattens the simplex.
func (s *simplex) replace(corner int, vertex int32) bool {
	s.coordinates(s.column, s.points.At(int(vertex)))
	if !(math.Abs(s.column[corner]) > negligible) {
		return false
	}
	worn := vector.Largest(s.column) > thin
	s.pivot(corner, vertex)
	return !worn || s.renew()
}

// pivot takes a vertex whose coordinates are in column.
func (s *simplex) pivot(corner int, vertex int32) {
	plane := s.planes.At(corner)
	vector.Scale(plane, 1/s.column[corner])
	for k, value := range s.column {
		if k != corner {
			vector.AddScaled(s.planes.At(k), -value, plane)
		}
	}
	s.vertices[corner] = vertex
}

// exit returns the corner whose opposite facet a point with the given
// coordinates is farthest beyond, or -1 if the simplex holds the point.
func (s *simplex) exit(point, coordinates []float64) int {
	// A point within its own rounding of a facet is on it, however thin the simplex.
	rounding := 0x1p-50 * (vector.Largest(point) + vector.Largest(s.base))
	corner, farthest := -1, rounding*rounding
	for k, value := range coordinates {
		if value > negligible && s.vertices[k] == missing {
			// An axis has no sense of its own: turn it away from the point.
			vector.Scale(s.planes.At(k), -1)
			value, coordinates[k] = -value, -value
		}
		if value < -negligible {
			slope := s.planes.At(k)[:s.points.Width]
			if distance := value * value / vector.Dot(slope, slope); distance > farthest {
				corner, farthest = k, distance
			}
		}
	}
	return corner
}

// polish corrects coordinates until they give back their point, and reports
// whether they do. After many pivots the planes may be too inexact for that.
func (s *simplex) polish(point, coordinates []float64) bool {
	for range 3 {
		miss := s.column[:len(point)]
		edge := s.edge[:len(point)]
		size := 0.0
		clear(miss)
		for k, vertex := range s.vertices {
			if vertex != missing {
				vector.Subtract(edge, s.points.At(int(vertex)), point)
				vector.AddScaled(miss, coordinates[k], edge)
				size = max(size, vector.Largest(edge))
			}
		}
		excess := vector.Sum(coordinates) - 1
		if math.Abs(excess) <= 1e-10 && vector.Largest(miss) <= 1e-11*size+0x1p-50 {
			return true
		}
		s.aimAt(point)
		vector.Scale(s.edge, excess)
		vector.AddScaled(edge, 1, miss)
		for k := range coordinates {
			coordinates[k] -= vector.Dot(s.planes.At(k), s.edge)
		}
	}
	return false
}
