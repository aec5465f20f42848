// Package nearest is the CPU's backend.NeighbourSession. A k-d tree, or else boxes
// and float32 scores, rule points out, and the float64 power ranks the rest.
package nearest

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// scansPerIndex searches that read every point take about as long as making a tree.
	scansPerIndex = 64
	// panelQueries share each pass over the panels.
	panelQueries = 128
)

// Index searches some points. Goroutines may share it.
type Index struct {
	points  rows
	lifts   []float64
	kernels *simd.Kernels
	// scansLeft counts down the searches that do without a tree.
	scansLeft atomic.Int64
	searchers sync.Pool

	// These are made when first needed.
	tree   func() *tree
	panels func() *panels
}

// New keeps a spec's points and lifts. It reads no lift until the first search.
func New(spec backend.NeighbourSpec, kernels *simd.Kernels) *Index {
	x := &Index{points: rows{spec.Points, spec.Columns}, lifts: spec.Lifts, kernels: kernels}
	x.searchers.New = func() any { return x.NewSearcher() }
	x.tree = sync.OnceValue(func() *tree { return newTree(x.points) })
	x.panels = sync.OnceValue(func() *panels { return newPanels(x.points, x.tree(), kernels) })
	return x
}

// ScanAtFirst has the first searches read every point, so that a few queries get
// their answers without waiting for a tree.
func (x *Index) ScanAtFirst() { x.scansLeft.Store(scansPerIndex) }

// SearchesTree reports whether a search passes over nearly all the points.
func (x *Index) SearchesTree() bool { return treeIsFaster(x.points.Len(), x.points.Width) }

// Batch implements backend.NeighbourSession.
func (x *Index) Batch() int {
	if x.SearchesTree() {
		return 1
	}
	return panelQueries
}

// Search implements backend.NeighbourSession, on the calling goroutine.
func (x *Index) Search(ctx context.Context, queries []*backend.Query) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s := x.searchers.Get().(*Searcher)
	s.Search(queries)
	x.searchers.Put(s)
	return nil
}

// Close does nothing, so sessions may share an Index.
func (*Index) Close() error { return nil }

// Order lists the points so that those close in the list are close in space.
func (x *Index) Order() []int32 { return x.tree().order }

// Leaf returns the number of the tree's leaf that holds a location, and its few points.
func (x *Index) Leaf(location []float64) (leaf int, members []int32) { return x.tree().leaf(location) }

// EachLeaf visits the points of each leaf.
func (x *Index) EachLeaf(visit func(members []int32)) {
	x.tree().eachNode(leafSize, func(_ int, members []int32) { visit(members) })
}

// rows is a matrix, row after row.
type rows struct {
	Values []float64
	Width  int
}

func newRows(count, width int) rows { return rows{make([]float64, count*width), width} }

func (r rows) Len() int { return len(r.Values) / r.Width }

func (r rows) At(i int) []float64 { return r.Values[i*r.Width:][:r.Width:r.Width] }
