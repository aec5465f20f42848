package smnn

import (
	"context"
	"math"
	"math/bits"
	"sync"

	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/sparse"
)

// Threads share one table of sums if it has over mostCopiedSums, and rows long enough to repay a lock.
const mostCopiedSums, leastLockedClasses = 1 << 20, 64

// gradientSums holds a batch's gradient and then its mass, for each vertex. They are
// whole numbers of 1/scale, so any order of adding will do.
type gradientSums struct {
	vertices, classes, threads int
	scale                      float64
	// There is a table for each thread, or else one table and a lock for each vertex.
	tables [][]int64
	locks  []sync.Mutex
}

// newGradientSums returns sums that so many rows cannot overflow.
func newGradientSums(vertices, classes, rows, threads int) *gradientSums {
	g := &gradientSums{vertices: vertices, classes: classes, threads: threads, scale: math.Ldexp(1, min(50, 61-bits.Len(uint(rows))))}
	copies := threads
	if vertices*classes > mostCopiedSums && classes >= leastLockedClasses {
		copies = 1
		g.locks = make([]sync.Mutex, vertices)
	}
	for range copies {
		g.tables = append(g.tables, make([]int64, vertices*(classes+1)))
	}
	return g
}

func (g *gradientSums) of(table []int64, vertex int) []int64 {
	return table[vertex*(g.classes+1):][:g.classes+1]
}

// add adds ξ_t·(s - y) and ξ_t to the sums of each vertex t of a row's face.
func (g *gradientSums) add(worker int, face cloud.Face, errors []float64) {
	for k, vertex := range face.Vertices {
		weight := face.Values[k] * g.scale
		if g.locks == nil {
			addWeighted(g.of(g.tables[worker], int(vertex)), weight, errors)
			continue
		}
		g.locks[vertex].Lock()
		addWeighted(g.of(g.tables[0], int(vertex)), weight, errors)
		g.locks[vertex].Unlock()
	}
}

func addWeighted(sums []int64, weight float64, errors []float64) {
	sums[len(errors)] += int64(weight)
	for class, value := range errors {
		sums[class] += int64(weight * value)
	}
}

// step moves a network's weights by the sums of all threads and ranks, and clears them.
func (g *gradientSums) step(ctx context.Context, ranks collective.Ranks, network sparse.Network, rate float64) error {
	totals := g.tables[0]
	for _, other := range g.tables[1:] {
		for at, sum := range other {
			totals[at] += sum
		}
		clear(other)
	}
	if err := collective.Total(ctx, ranks, totals); err != nil {
		return err
	}
	const sumsPerTask = 1 << 16
	unit := 1 / g.scale
	scratch := make([][]float64, g.threads)
	return parallel.Blocks(ctx, g.threads, g.vertices, 1+sumsPerTask/g.classes, func(worker, first, end int) {
		scratch[worker] = buffer.Resized(scratch[worker], g.classes+1)
		values := scratch[worker]
		for vertex := first; vertex < end; vertex++ {
			sums := g.of(totals, vertex)
			for k, sum := range sums {
				values[k] = float64(sum) * unit
			}
			clear(sums)
			network.Step(vertex, values[:g.classes], values[g.classes], rate)
		}
	})
}
