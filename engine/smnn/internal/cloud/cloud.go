// Package cloud holds a support's points in a frame where arithmetic is safe,
// breaks their ties, and keeps an index for finding those nearest a location.
//
// Ties are broken by lifting: each point's squared distance from anywhere is
// raised by a tiny amount of its own. Points on one sphere then have a single
// Delaunay triangulation, which every way of finding a simplex agrees on.
package cloud

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/nearest"
	"github.com/topolearn/topolearn/internal/simd"
)

// farthest is how far away a location may be, in units of the cloud's extent.
// Beyond it only the direction matters, and rounding would hide that.
const farthest = 0x1p20

// fewRows take too few searches to repay a tree.
const fewRows = 8

// Face is a point's coordinates on a few of a cloud's points.
type Face struct {
	Vertices []int32
	Values   []float64
}

// Reset empties the face and keeps its room.
func (f *Face) Reset() { f.Vertices, f.Values = f.Vertices[:0], f.Values[:0] }

// Add appends a vertex.
func (f *Face) Add(vertex int32, value float64) {
	f.Vertices, f.Values = append(f.Vertices, vertex), append(f.Values, value)
}

// Sort puts the largest coordinate first, and of equal ones the lowest vertex.
func (f Face) Sort() {
	for k := 1; k < len(f.Values); k++ {
		for at := k; at > 0 && f.before(at, at-1); at-- {
			f.Values[at], f.Values[at-1] = f.Values[at-1], f.Values[at]
			f.Vertices[at], f.Vertices[at-1] = f.Vertices[at-1], f.Vertices[at]
		}
	}
}

func (f Face) before(a, b int) bool {
	return f.Values[a] > f.Values[b] || f.Values[a] == f.Values[b] && f.Vertices[a] < f.Vertices[b]
}

// Cloud may be shared by goroutines.
type Cloud struct {
	// Points are centred, and scaled by a power of two to lie within ±1.
	Points vector.Rows
	// Lifts holds what each point adds to a squared distance.
	Lifts   []float64
	Kernels *simd.Kernels
	// Index searches the points on the CPU.
	Index *nearest.Index

	origin   []float64
	exponent int

	// These are made when first needed.
	norms   func() []float64
	between func() []atomic.Pointer[[]float64]
}

// New makes a cloud of one or more points. keys holds a hash for each, which
// sets its lift: at most tieBreak, itself at most 1e-7, times the squared
// distance to a close neighbour, so that no point is lifted out of sight.
func New(points vector.Rows, keys []uint64, tieBreak float64, kernels *simd.Kernels) *Cloud {
	c := centred(points, make([]float64, points.Len()), kernels)
	c.Index.EachLeaf(c.liftBySpacing)
	for i, key := range keys {
		c.Lifts[i] *= tieBreak * float64(key<<32>>32) * 0x1p-32
	}
	return c
}

// liftBySpacing sets each point's lift to its squared distance from the nearest other
// of a few, or from the origin if that is less: the float32 scan relies on that cap.
func (c *Cloud) liftBySpacing(members []int32) {
	for at, i := range members {
		point := c.Points.At(int(i))
		c.Lifts[i] = vector.Dot(point, point)
		for _, other := range members[:at] {
			distance := vector.SquaredDistance(point, c.Points.At(int(other)))
			c.Lifts[i] = min(c.Lifts[i], distance)
			c.Lifts[other] = min(c.Lifts[other], distance)
		}
	}
}

// WithLifts is New for the Lifts that New gave the same points. Its first searches
// read every point, so a few rows get their answers without waiting for an index.
func WithLifts(points vector.Rows, lifts []float64, kernels *simd.Kernels) *Cloud {
	c := centred(points, lifts, kernels)
	c.Index.ScanAtFirst()
	return c
}

func centred(points vector.Rows, lifts []float64, kernels *simd.Kernels) *Cloud {
	c := &Cloud{Points: vector.NewRows(points.Len(), points.Width), Lifts: lifts, Kernels: kernels, origin: roughMedian(points)}
	for i := range points.Len() {
		vector.Subtract(c.Points.At(i), points.At(i), c.origin)
	}
	_, c.exponent = math.Frexp(vector.Largest(c.Points.Values))
	c.exponent = max(c.exponent, -1000)
	vector.Scale(c.Points.Values, c.Scale())
	c.Index = nearest.New(c.Spec(), kernels)
	c.norms = sync.OnceValue(func() []float64 { return squaredNorms(c.Points) })
	c.between = sync.OnceValue(func() []atomic.Pointer[[]float64] { return make([]atomic.Pointer[[]float64], c.Points.Len()) })
	return c
}

// roughMedian is a centre that outliers do not move, and whose values are the
// data's own, so that whole numbers stay whole.
func roughMedian(points vector.Rows) []float64 {
	median, sample := make([]float64, points.Width), make([]float64, min(points.Len(), 101))
	for j := range median {
		for k := range sample {
			sample[k] = points.At(k * points.Len() / len(sample))[j]
		}
		slices.Sort(sample)
		median[j] = sample[len(sample)/2]
	}
	return median
}

// Scale is a length in the cloud's frame over the same length outside it.
func (c *Cloud) Scale() float64 { return math.Ldexp(1, -c.exponent) }

// Normalise brings a point into the cloud's frame.
func (c *Cloud) Normalise(dst, point []float64) {
	vector.Subtract(dst, point, c.origin)
	scale := c.Scale()
	if largest := vector.Largest(dst); largest*scale > farthest {
		scale = farthest / largest
	}
	vector.Scale(dst, scale)
}

// Spec describes the points to a backend.
func (c *Cloud) Spec() backend.NeighbourSpec {
	return backend.NeighbourSpec{Points: c.Points.Values, Columns: c.Points.Width, Lifts: c.Lifts}
}

// Itinerary lists some rows so that those close in the list are close in space.
// Searching in that order finds the same points in the processor's cache.
func (c *Cloud) Itinerary(rows vector.Rows) []int {
	stops, location := make([]int64, rows.Len()), make([]float64, rows.Width)
	// Order does nothing for a few rows, or for a cloud that is not searched.
	needsTree := rows.Len() > fewRows && !c.Wide()
	for i := range stops {
		leaf := 0
		if needsTree {
			c.Normalise(location, rows.At(i))
			leaf, _ = c.Index.Leaf(location)
		}
		stops[i] = int64(leaf)<<32 | int64(i)
	}
	slices.Sort(stops)
	order := make([]int, len(stops))
	for at, stop := range stops {
		order[at] = int(int32(stop))
	}
	return order
}

// Near returns a point close to a location, though seldom the closest.
func (c *Cloud) Near(location []float64) (closest int32) {
	_, members := c.Index.Leaf(location)
	least := math.Inf(1)
	for _, i := range members {
		if distance := vector.SquaredDistance(location, c.Points.At(int(i))); distance < least {
			closest, least = i, distance
		}
	}
	return closest
}
