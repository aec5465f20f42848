package walk

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/delaunay"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/nearest"
)

const (
	// clearance is how far past a facet, as a coordinate, a point must be to count.
	clearance = 1e-9
	// endless is the radius at which a sphere stands for a half-space.
	endless = 0x1p55
	// mostRounds ends a search that rounding keeps from settling.
	mostRounds = 100
)

// dualGuide keeps a sphere through the simplex that holds none of its
// candidates. Pushed across a facet, the sphere first meets the vertex beyond.
type dualGuide struct {
	cloud    *cloud.Cloud
	simplex  *simplex
	searcher *nearest.Searcher

	candidates []int32
	// chosen has a bit for each point of the cloud, set for the candidates.
	chosen []uint64
	// edges has a row for each axis, which holds every candidate's u - base.
	edges vector.Rows
	// slacks holds how far outside the sphere each candidate is, and heights
	// its coordinate over the facet in hand.
	slacks, heights []float64

	// sphere and beyond ask the cloud for what the candidates lack: points in
	// the sphere, and points past the barrier.
	sphere, beyond backend.Query
}

func newDualGuide(c *cloud.Cloud, s *simplex) dualGuide {
	width := c.Points.Width
	return dualGuide{
		cloud: c, simplex: s, searcher: c.Index.NewSearcher(), chosen: make([]uint64, c.Points.Len()/64+1),
		sphere: backend.Query{Offset: make([]float64, width), Most: 4 + 4*width},
		beyond: backend.Query{Offset: make([]float64, width), Most: 4 + 4*width},
	}
}

// search walks among the points nearest the row, and again with more points for
// as long as the cloud has any that would change the answer.
func (w *Walker) search(skip int32) bool {
	g := &w.dual
	for _, point := range g.candidates {
		g.chosen[point/64] = 0
	}
	g.candidates = g.candidates[:0]
	g.sphere.Skip = skip
	g.beyond.Skip = skip
	g.sphere.From, g.sphere.Level = w.row, math.Inf(1)
	clear(g.sphere.Offset)
	if !g.recruit(&g.sphere) {
		return false
	}
	for range mostRounds {
		g.begin()
		ending := w.walk(g)
		if ending == lost {
			return false
		}
		queries := []*backend.Query{&g.sphere, &g.beyond}
		if ending == arrived && w.reach == 1 {
			queries = queries[:1]
		} else {
			g.lookPast(w.barrier, w.simplex.base)
		}
		if !g.recruit(queries...) {
			return ending == arrived
		}
	}
	return false
}

// recruit reports whether the queries found a new candidate.
func (g *dualGuide) recruit(queries ...*backend.Query) bool {
	before := len(g.candidates)
	if before == g.cloud.Points.Len() {
		return false
	}
	g.searcher.Search(queries)
	for _, q := range queries {
		for _, found := range q.Found {
			if point := found.Point; g.chosen[point/64]>>(point%64)&1 == 0 {
				g.chosen[point/64] |= 1 << (point % 64)
				g.candidates = append(g.candidates, point)
			}
		}
	}
	return len(g.candidates) > before
}

// begin starts from the row's nearest point, with a sphere of no size.
func (g *dualGuide) begin() {
	count, start := len(g.candidates), g.candidates[0]
	base := g.cloud.Points.At(int(start))
	g.edges = vector.Rows{Values: slices.Grow(g.edges.Values[:0], count*len(base))[:count*len(base)], Width: count}
	g.slacks, g.heights = g.slacks[:0], slices.Grow(g.heights[:0], count)[:count]
	for at, point := range g.candidates {
		slack := g.cloud.Lifts[point] - g.cloud.Lifts[start]
		for j, value := range g.cloud.Points.At(int(point)) {
			y := value - base[j]
			g.edges.Values[j*count+at] = y
			slack += float64(y * y)
		}
		g.slacks = append(g.slacks, slack)
	}
	g.simplex.begin(start, math.Sqrt(max(g.slacks[min(count-1, len(base))], 0x1p-500)))
	g.sphere.From, g.sphere.Level = base, g.cloud.Lifts[start]
	clear(g.sphere.Offset)
}

// across is the ratio test.
func (g *dualGuide) across(corner int) int32 {
	plane := g.simplex.planes.At(corner)
	slope, constant := plane[:len(plane)-1], plane[len(plane)-1]
	for at := range g.heights {
		g.heights[at] = constant
	}
	g.cloud.Kernels.Combine(g.heights, slope, g.edges.Values, g.edges.Width)
	first, step := -1, math.Inf(1)
	for at, height := range g.heights {
		if height < -clearance && g.slacks[at] < step*-height && !slices.Contains(g.simplex.vertices, g.candidates[at]) {
			first, step = at, g.slacks[at]/-height
		}
	}
	if first < 0 {
		return delaunay.Infinity
	}
	step = max(step, 0)
	g.cloud.Kernels.AddScaled(g.slacks, step, g.heights)
	vector.AddScaled(g.sphere.Offset, -step/2, slope)
	g.sphere.Level -= float64(step * constant)
	return g.candidates[first]
}

// lookPast aims the beyond query at the far side of a plane.
func (g *dualGuide) lookPast(plane, base []float64) {
	slope, constant := plane[:len(plane)-1], plane[len(plane)-1]
	size := endless / vector.Norm(slope)
	clear(g.beyond.Offset)
	vector.AddScaled(g.beyond.Offset, -size/2, slope)
	g.beyond.From, g.beyond.Level = base, -size*(constant+clearance)
}
