// Package sparse holds a simplicial network's arithmetic on the CPU. It also lists
// each batch's coordinates by vertex, so that any device can sum a vertex's
// gradient in row order, with no atomic addition.
package sparse

import (
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
)

// ByVertex is the transpose of each batch of ξ. A group is the entries that one
// batch has on one vertex; a vertex that the batch does not touch has none.
type ByVertex struct {
	// Batch b has the groups BatchStarts[b] up to BatchStarts[b+1], in
	// ascending order of vertex.
	BatchStarts []int
	// Vertices holds each group's vertex, and Masses its values summed in order.
	Vertices []int32
	Masses   []float64
	// Group g has the entries Starts[g] up to Starts[g+1], in row order.
	Starts []int
	// Rows holds each entry's row, counted from the first row of its batch.
	Rows []int32
	// Values holds the coordinates, each times its row's weight if it has one.
	Values []float64
	// LargestBatch is the most rows that a batch has.
	LargestBatch int
}

// Transpose groups the batches of a spec, of which there may be none.
func Transpose(spec backend.SimplicialSpec) *ByVertex {
	t := &ByVertex{BatchStarts: []int{0}, Starts: []int{0}}
	if len(spec.BatchStarts) == 0 {
		return t
	}
	entries := spec.Coordinates.Starts[spec.BatchStarts[len(spec.BatchStarts)-1]]
	t.Rows, t.Values = make([]int32, entries), make([]float64, entries)
	counts := make([]int, spec.Vertices)
	for batch, end := range spec.BatchStarts[1:] {
		t.addBatch(spec.Coordinates, spec.RowWeights, spec.BatchStarts[batch], end, counts)
	}
	return t
}

// addBatch is a counting sort that visits only the vertices in the batch, so
// that batches of one row cost no more than large ones. cursors is all zero
// before and after.
func (t *ByVertex) addBatch(xi backend.Coordinates, rowWeights []float64, first, end int, cursors []int) {
	firstGroup := len(t.Vertices)
	for _, vertex := range xi.Vertices[xi.Starts[first]:xi.Starts[end]] {
		cursors[vertex]++
		if cursors[vertex] == 1 {
			t.Vertices = append(t.Vertices, vertex)
		}
	}
	touched := t.Vertices[firstGroup:]
	slices.Sort(touched)
	for _, vertex := range touched {
		start := t.Starts[len(t.Starts)-1]
		t.Starts = append(t.Starts, start+cursors[vertex])
		cursors[vertex] = start
	}
	for row := first; row < end; row++ {
		for entry := xi.Starts[row]; entry < xi.Starts[row+1]; entry++ {
			cursor := &cursors[xi.Vertices[entry]]
			t.Rows[*cursor], t.Values[*cursor] = int32(row-first), xi.Values[entry]
			if rowWeights != nil {
				t.Values[*cursor] *= rowWeights[row]
			}
			*cursor++
		}
	}
	for g, vertex := range touched {
		mass := 0.0
		for _, value := range t.Values[t.Starts[firstGroup+g]:cursors[vertex]] {
			mass += value
		}
		t.Masses = append(t.Masses, mass)
		cursors[vertex] = 0
	}
	t.BatchStarts = append(t.BatchStarts, len(t.Vertices))
	t.LargestBatch = max(t.LargestBatch, end-first)
}
