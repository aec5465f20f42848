package boxes

import (
	"context"
	"math"
	"math/bits"

	"github.com/topolearn/topolearn/internal/parallel"
)

// sharedLevels is the depth of the subtrees that workers take.
const sharedLevels = 4

// fewColumns are written out, since colours and places have no more. A point is 0 in those that the rows lack.
const fewColumns = 3

// Choices are noted in the bits of a mask: a branch on each could not be predicted.
const maskBits = 64

// mostListed bounds a leaf's memory, where prototypes are too alike to rule out.
const mostListed = 1024

// List finds every leaf's candidates among the prototypes, once all rows are added.
func (t *Tree) List(ctx context.Context, threads int, prototypes []float32) error {
	if units := len(prototypes) / t.columns; len(t.units) != units {
		t.units, t.all = make([]point, units), make([]int32, units)
	}
	for unit := range t.units {
		t.all[unit] = int32(unit)
		for j := range t.columns {
			t.units[unit][j] = float64(prototypes[unit*t.columns+j])
		}
	}
	subtrees := 1 << min(t.levels, sharedLevels)
	if len(t.paths) < threads {
		t.paths = make([][mostLevels + 1][]int32, threads)
	}
	return parallel.Blocks(ctx, threads, subtrees, 1, func(worker, subtree, _ int) { t.list(subtrees+subtree, t.all, t.paths[worker][:]) })
}

// list filters into path, which has room for this node's level and those below.
func (t *Tree) list(node int, inherited []int32, path [][]int32) {
	if t.rowsIn[node] == 0 {
		return
	}
	path[0] = t.filter(path[0][:0], &t.boxes[node], inherited)
	if node < len(t.splits) {
		t.list(2*node, path[0], path[1:])
		t.list(2*node+1, path[0], path[1:])
		return
	}
	t.sole[node] = -1
	if len(path[0]) == 1 {
		t.sole[node] = path[0][0]
	}
	t.candidates[node] = t.candidates[node][:0]
	if len(path[0]) <= mostListed {
		t.candidates[node] = append(t.candidates[node], path[0]...)
	}
}

// filter drops each unit that is farther than the one nearest the box's centre
// even from the corner that favours it most, and so from all of the box.
func (t *Tree) filter(kept []int32, b *box, candidates []int32) []int32 {
	if len(candidates) == 1 {
		return append(kept, candidates[0])
	}
	var centre point
	for j := range t.columns {
		centre[j] = (b.low[j] + b.high[j]) / 2
	}
	central := &t.units[t.nearest(&centre, candidates)]
	diagonal := 0.0
	// reaches holds the central unit's squared distances to the box's low and high sides.
	var sides, reaches [MostColumns][2]float64
	for j := range t.columns {
		diagonal += square(b.high[j] - b.low[j])
		sides[j] = [2]float64{b.low[j], b.high[j]}
		reaches[j] = [2]float64{square(b.low[j] - central[j]), square(b.high[j] - central[j])}
	}
	for len(candidates) > 0 {
		some := candidates[:min(maskBits, len(candidates))]
		candidates = candidates[len(some):]
		var rivals uint64
		for at, unit := range some {
			w := &t.units[unit]
			x, y, z := oneIf(w[0] > central[0]), oneIf(w[1] > central[1]), oneIf(w[2] > central[2])
			own := square(sides[0][x]-w[0]) + square(sides[1][y]-w[1]) + square(sides[2][z]-w[2])
			other := reaches[0][x] + reaches[1][y] + reaches[2][z]
			for j := fewColumns; j < t.columns; j++ {
				side := oneIf(w[j] > central[j])
				own += square(sides[j][side] - w[j])
				other += reaches[j][side]
			}
			// The margin covers the rounding here, and in any reference distance from within the box.
			rivals |= uint64(oneIf(own <= other+1e-13*(own+diagonal))) << (at % maskBits)
		}
		for ; rivals != 0; rivals &= rivals - 1 {
			kept = append(kept, some[bits.TrailingZeros64(rivals)])
		}
	}
	return kept
}

// oneIf compiles to no branch.
func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func square(value float64) float64 { return float64(value * value) }

// Find writes the winner of each of some rows, the first of which has that index.
func (t *Tree) Find(winners []int32, first int, rows []float32) {
	leaves, sole := t.leafOf[first:][:len(winners)], t.sole
	for start := 0; start < len(leaves); start += maskBits {
		var contested uint64
		for at, leaf := range leaves[start:min(start+maskBits, len(leaves))] {
			winner := sole[leaf]
			winners[start+at] = winner
			contested |= uint64(oneIf(winner < 0)) << (at % maskBits)
		}
		for ; contested != 0; contested &= contested - 1 {
			i := start + bits.TrailingZeros64(contested)
			var x point
			for j, value := range rows[i*t.columns:][:t.columns] {
				x[j] = float64(value)
			}
			winners[i] = t.nearest(&x, t.listed(int(leaves[i])))
		}
	}
}

func (t *Tree) listed(leaf int) []int32 {
	if len(t.candidates[leaf]) == 0 {
		return t.all
	}
	return t.candidates[leaf]
}

// nearest returns the first of the candidates that are nearest a point.
func (t *Tree) nearest(x *point, candidates []int32) (winner int32) {
	// Distances order as their bits do, and whole numbers are compared without a branch.
	least := uint64(math.MaxUint64)
	units, isWide := t.units, t.columns > fewColumns
	for _, unit := range candidates {
		w := &units[unit]
		// This is exact.Distance, whose missing partial sums are zeros here.
		even, odd := square(x[0]-w[0]), square(x[1]-w[1])
		if isWide {
			even += square(x[4] - w[4])
			odd = (odd + square(x[5]-w[5])) + square(x[3]-w[3])
		}
		distance := math.Float64bits((even + square(x[2]-w[2])) + odd)
		if distance < least {
			winner, least = unit, distance
		}
	}
	return winner
}

// MeanCandidates returns the candidates of an average row.
func (t *Tree) MeanCandidates() float64 {
	total := 0
	for leaf := len(t.splits); leaf < len(t.rowsIn); leaf++ {
		total += t.rowsIn[leaf] * len(t.listed(leaf))
	}
	return float64(total) / float64(len(t.leafOf))
}
