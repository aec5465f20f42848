package walk

import (
	"math"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/delaunay"
	"github.com/topolearn/topolearn/engine/smnn/internal/locality"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
)

// faintest is the least share that a row outside the hull keeps. The paper
// defines nothing beyond its sphere; with this the class holds there.
const faintest = 1e-3

// outcome says how a walk ended.
type outcome int

const (
	arrived outcome = iota
	// missed means that the ray from the centre does not meet the hull.
	missed
	// lost means that rounding spoilt the simplex.
	lost
)

// A guide names the vertex across the facet opposite a corner of the walker's
// simplex, or delaunay.Infinity if the facet is on the hull.
type guide interface{ across(corner int) int32 }

// Walker finds coordinates on one goroutine, and allocates nothing once warm.
type Walker struct {
	*Complex
	simplex simplex
	dual    dualGuide
	lookup  lookupGuide
	nearest *locality.Solver

	// row is the row in the cloud's frame, and ray leads to it from the centre.
	row, ray []float64
	// target is centre + reach·ray, and values its coordinates in the simplex.
	target, values []float64
	reach          float64
	// barrier is the plane that the target last slid onto, as in simplex.planes.
	barrier []float64
	// passed marks the simplex's facets that the target has slid onto. Only
	// rounding can put it beyond them again.
	passed             []bool
	projected, scratch []float64
}

// NewWalker returns a Walker with its own scratch space.
func (c *Complex) NewWalker() *Walker {
	width := c.span.width()
	w := &Walker{
		Complex: c, simplex: newSimplex(c.cloud.Points), nearest: locality.NewSolver(c.cloud, 0),
		row: make([]float64, width), ray: make([]float64, width), target: make([]float64, width),
		values: make([]float64, width+1), barrier: make([]float64, width+1), passed: make([]bool, width+1),
		projected: make([]float64, width), scratch: make([]float64, len(c.span.origin)),
	}
	w.dual = newDualGuide(c.cloud, &w.simplex)
	w.lookup = lookupGuide{triangulation: c.triangulation, simplex: &w.simplex}
	return w
}

// Locate sets faces[i] to the coordinates of row i, leaving the point skips[i]
// out unless that is -1. A face is empty only if no point is left.
func (w *Walker) Locate(faces []cloud.Face, rows vector.Rows, skips []int32) {
	for i := range faces {
		w.setRow(rows.At(i))
		if skips[i] < 0 && w.triangulation != nil && w.lookUp() || w.search(skips[i]) {
			w.write(&faces[i])
			continue
		}
		// The nearest point of the hull always exists.
		w.nearest.Locate(faces[i:i+1], vector.Rows{Values: w.projected, Width: len(w.projected)}, skips[i:i+1])
	}
}

func (w *Walker) setRow(row []float64) {
	w.span.project(w.projected, row, w.scratch)
	w.cloud.Normalise(w.row, w.projected)
}

// walk moves the simplex until it holds the row, or the location where the ray to
// the row leaves the hull.
func (w *Walker) walk(g guide) outcome {
	s, fresh := &w.simplex, false
	vector.Subtract(w.ray, w.row, w.centre)
	copy(w.target, w.row)
	w.reach = 1
	clear(w.passed)
	for range 500 + 50*len(w.row) {
		s.coordinates(w.values, w.target)
		for corner, passed := range w.passed {
			if passed {
				w.values[corner] = max(0, w.values[corner])
			}
		}
		corner := s.exit(w.target, w.values)
		if corner < 0 {
			if s.polish(w.target, w.values) {
				return arrived
			}
			if fresh || !s.renew() {
				return lost
			}
			fresh = true
			clear(w.passed)
			continue
		}
		if vertex := g.across(corner); vertex != delaunay.Infinity {
			fresh = false
			if !s.replace(corner, vertex) {
				return lost
			}
			clear(w.passed)
		} else if !w.slide(corner) {
			return missed
		}
	}
	return lost
}

// slide moves the target towards the centre, onto the plane of a facet.
func (w *Walker) slide(corner int) bool {
	copy(w.barrier, w.simplex.planes.At(corner))
	w.passed[corner] = true
	w.simplex.aimAt(w.centre)
	depth := vector.Dot(w.barrier, w.simplex.edge)
	if !(depth > clearance) {
		return false
	}
	back := w.values[corner] / (depth - w.values[corner])
	w.reach += float64(back * w.reach)
	for j, centre := range w.centre {
		w.target[j] += float64(back * (w.target[j] - centre))
	}
	return true
}

// write gives the face the target's coordinates, less the share of the point
// on the sphere, which is dropped.
func (w *Walker) write(face *cloud.Face) {
	face.Reset()
	for corner, vertex := range w.simplex.vertices {
		if vertex != missing && w.values[corner] > negligible {
			face.Add(vertex, w.values[corner])
		}
	}
	share := 1.0
	if norm := vector.Norm(w.ray); w.reach < 1 && !math.IsInf(w.radius, 1) {
		share = faintest
		if norm < w.radius {
			share = max(faintest, (w.radius-norm)/(w.radius-float64(w.reach*norm)))
		}
	}
	total := vector.Sum(face.Values)
	for k, value := range face.Values {
		face.Values[k] = value / total * share
	}
}

// lookupGuide reads a whole triangulation.
type lookupGuide struct {
	triangulation *delaunay.Triangulation
	simplex       *simplex
	cell          int32
}

func (g *lookupGuide) across(corner int) int32 {
	next, apex := g.triangulation.Across(g.cell, g.simplex.vertices[corner])
	if apex != delaunay.Infinity {
		g.cell = next
	}
	return apex
}

// lookUp walks the triangulation. It fails on a simplex too thin for float64.
func (w *Walker) lookUp() bool {
	w.lookup.cell = w.triangulation.Home(w.cloud.Near(w.row))
	return w.simplex.load(w.triangulation.Vertices(w.lookup.cell)) && w.walk(&w.lookup) == arrived
}
