// Package delaunay triangulates a cloud in any dimension, one point at a time
// (Bowyer and Watson, 1981), with exact predicates. The cloud's lifts settle
// points on one sphere, so no simplex is flat and the order of insertion does
// not show in the result.
package delaunay

import (
	"iter"
	"slices"
)

// Infinity is the vertex that closes the hull: each facet of the hull makes a
// cell with it, so that every cell has all its neighbours.
const Infinity = -1

// Triangulation never changes once built, so goroutines may share it.
type Triangulation struct {
	// corners is the vertices of a cell: the dimension and one.
	corners int
	// cells holds, for each cell, its vertices and then the neighbour opposite
	// each. A cell has positive orientation, reading Infinity as a point beyond
	// its facet.
	cells []int32
	// spare marks the cells that are not in use.
	spare []bool
	// homes holds a finite cell of each point.
	homes []int32
}

// Vertices returns a cell's vertices, which must not be written to.
func (t *Triangulation) Vertices(cell int32) []int32 {
	return t.cells[2*int(cell)*t.corners:][:t.corners]
}

func (t *Triangulation) neighbours(cell int32) []int32 {
	return t.cells[(2*int(cell)+1)*t.corners:][:t.corners]
}

// Home returns a finite cell that has the point as a vertex. A point so close
// to another that its lift hides it is no vertex, and gets some other cell.
func (t *Triangulation) Home(point int32) int32 { return t.homes[point] }

// Across returns the cell beyond the facet opposite a vertex, and the vertex
// which that cell adds to the facet: Infinity if the facet is on the hull.
func (t *Triangulation) Across(cell, vertex int32) (next, apex int32) {
	next = t.neighbours(cell)[slices.Index(t.Vertices(cell), vertex)]
	return next, t.Vertices(next)[slices.Index(t.neighbours(next), cell)]
}

func (t *Triangulation) finiteCells(yield func(int32) bool) {
	for cell, spare := range t.spare {
		if !spare && !slices.Contains(t.Vertices(int32(cell)), Infinity) && !yield(int32(cell)) {
			return
		}
	}
}

// Simplices yields the vertices of each simplex, which must not be written to.
func (t *Triangulation) Simplices() iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		t.finiteCells(func(cell int32) bool { return yield(t.Vertices(cell)) })
	}
}
