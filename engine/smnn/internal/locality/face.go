package locality

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

const (
	// flat is the squared sine under which a vertex lies in the others' span.
	flat = 1e-13
	// margin is how far inside the sphere, relative to the face, a point must be to enter.
	margin = 1e-13
)

// face is the active set of Wolfe's method for the nearest point of a polytope
// (1976), extended by a linear cost. Its vertices are affinely independent.
type face struct {
	locality float64
	axes     int
	// size is a typical squared edge. Added to every product of edges it makes
	// the Gram matrix definite, and where Σl = 1 it changes no answer.
	size float64

	vertices []int32
	values   []float64
	// costs holds the lifted |u - x|² of each vertex.
	costs []float64
	// gram and its Cholesky factor are lower triangles, row after row.
	gram, factor []float64
	// direction, ones and halves are scratch.
	direction, ones, halves []float64
}

func newFace(locality float64, axes int) face {
	return face{locality: max(locality, least), axes: axes}
}

func triangleRow(triangle []float64, k int) []float64 { return triangle[k*(k+1)/2:][:k+1] }

// extended keeps the values that are there.
func extended(values []float64, length int) []float64 {
	return slices.Grow(values, max(0, length-len(values)))[:length]
}

func (f *face) reset() {
	f.vertices = f.vertices[:0]
	f.values = f.values[:0]
	f.costs = f.costs[:0]
	f.gram = f.gram[:0]
}

// enter adds a point and moves to the best coordinates, dropping each vertex
// whose coordinate reaches 0 on the way. It reports whether the point stayed.
// products holds that of its edge u - x with each vertex's, and last with itself.
func (f *face) enter(point int32, lift float64, products []float64) bool {
	last := len(f.vertices)
	f.vertices, f.values = append(f.vertices, point), append(f.values, 0)
	f.costs = append(f.costs, products[last]+lift)
	for _, product := range products {
		f.gram = append(f.gram, product+f.size)
	}
	for changed := last; ; {
		independent := f.factorFrom(changed)
		if len(f.vertices) == 1 {
			f.values[0] = 1
			break
		}
		step := 1.0
		if independent {
			f.aim(f.locality)
		} else {
			f.aimAlongDependence()
			step = math.Inf(1)
		}
		changed = -1
		for k, change := range f.direction {
			if change < 0 && f.values[k] < step*-change {
				changed, step = k, f.values[k]/-change
			}
		}
		if !(step*vector.Sum(f.direction) < 1) {
			// Only rounding can ask for an endless step, or one that breaks Σl = 1.
			changed, step = len(f.vertices)-1, 0
		}
		vector.AddScaled(f.values, step, f.direction)
		if changed < 0 {
			break
		}
		f.drop(changed)
	}
	return f.vertices[len(f.vertices)-1] == point
}

// factorFrom renews the factor's rows from the given one on, and reports
// whether the last vertex stands clear of the others.
func (f *face) factorFrom(first int) (independent bool) {
	f.factor, independent = extended(f.factor, len(f.gram)), true
	for k := first; k < len(f.vertices); k++ {
		row, products := triangleRow(f.factor, k), triangleRow(f.gram, k)
		copy(row, products)
		f.forward(row[:k])
		rest, floor := products[k]-vector.Dot(row[:k], row[:k]), flat*products[k]
		row[k], independent = math.Sqrt(max(rest, floor)), rest > floor && k <= f.axes
	}
	return independent
}

// forward solves factor·x = b in place, on as many leading rows as b has.
func (f *face) forward(b []float64) {
	for k := range b {
		row, rest := triangleRow(f.factor, k), b[k]
		for j, solved := range b[:k] {
			rest -= float64(row[j] * solved)
		}
		b[k] = rest / row[k]
	}
}

// backward does the same with the factor's transpose.
func (f *face) backward(b []float64) {
	for k := len(b) - 1; k >= 0; k-- {
		row := triangleRow(f.factor, k)
		b[k] /= row[k]
		vector.AddScaled(b[:k], -b[k], row)
	}
}

// aim points direction at the minimum over the face's whole affine hull, which
// solves gram·l = μ - λ·costs/2 with the μ that makes Σl = 1.
func (f *face) aim(locality float64) {
	count := len(f.vertices)
	f.ones, f.halves, f.direction = extended(f.ones, count), extended(f.halves, count), extended(f.direction, count)
	for k, cost := range f.costs {
		f.ones[k], f.halves[k] = 1, locality/2*(cost-f.costs[0])
	}
	f.forward(f.ones)
	f.forward(f.halves)
	mu := (1 + vector.Dot(f.ones, f.halves)) / vector.Dot(f.ones, f.ones)
	for k := range f.direction {
		f.direction[k] = float64(mu*f.ones[k]) - f.halves[k]
	}
	f.backward(f.direction)
	vector.Subtract(f.direction, f.direction, f.values)
}

// aimAlongDependence trades the other vertices for the last without moving the
// point that they blend to: the pivot of the simplex method.
func (f *face) aimAlongDependence() {
	last := len(f.vertices) - 1
	f.direction = append(f.direction[:0], triangleRow(f.factor, last)...)
	f.backward(f.direction[:last])
	vector.Scale(f.direction, -1)
	f.direction[last] = 1
}

func (f *face) drop(gone int) {
	kept := gone * (gone + 1) / 2
	for k := gone + 1; k < len(f.vertices); k++ {
		row := triangleRow(f.gram, k)
		kept += copy(f.gram[kept:], row[:gone])
		kept += copy(f.gram[kept:], row[gone+1:])
	}
	f.gram = f.gram[:kept]
	f.vertices, f.values = slices.Delete(f.vertices, gone, gone+1), slices.Delete(f.values, gone, gone+1)
	f.costs = slices.Delete(f.costs, gone, gone+1)
}

// level returns the power that a point needs to enter, given the least of the vertices'.
func (f *face) level(power float64) float64 {
	return power - float64(margin*(f.size+math.Abs(power)))
}

// finish gives the coordinates at the true locality.
func (f *face) finish(result *cloud.Face, locality float64) {
	if locality < least && len(f.vertices) > 1 {
		f.settle(locality)
	}
	result.Reset()
	total := vector.Sum(f.values)
	for k, vertex := range f.vertices {
		if value := f.values[k]; value > 0 {
			result.Add(vertex, value/total)
		}
	}
}

// settle moves towards the minimum at another locality, as far as the face goes.
func (f *face) settle(locality float64) {
	f.aim(locality)
	step := 1.0
	for k, change := range f.direction {
		if change < 0 {
			step = min(step, f.values[k]/-change)
		}
	}
	// A long way means that the face is too thin to trust.
	if vector.Largest(f.direction) < 1 {
		vector.AddScaled(f.values, step, f.direction)
	}
	for k, value := range f.values {
		if value < 1e-12 {
			f.values[k] = 0
		}
	}
}
