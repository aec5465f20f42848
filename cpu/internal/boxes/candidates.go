package boxes

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/internal/parallel"
)

// sharedLevels is the depth of the subtrees that workers take.
const sharedLevels = 4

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
	units := t.units
	for j := range t.columns {
		centre[j] = (b.low[j] + b.high[j]) / 2
	}
	central := &units[candidates[0]]
	least := math.Inf(1)
	diagonal := t.squared(&b.low, &b.high)
	for _, unit := range candidates {
		if squared := t.squared(&centre, &units[unit]); squared < least {
			central, least = &units[unit], squared
		}
	}
	corners := [2]*point{&b.low, &b.high}
	for _, unit := range candidates {
		w := &units[unit]
		own := 0.0
		other := 0.0
		for j := range t.columns {
			side := 0
			if w[j] > central[j] {
				side = 1
			}
			corner := corners[side][j]
			own, other = own+(corner-w[j])*(corner-w[j]), other+(corner-central[j])*(corner-central[j])
		}
		// The margin covers the rounding here, and in any reference distance from within the box.
		if own <= other+1e-13*(own+diagonal) {
			kept = append(kept, unit)
		}
	}
	return kept
}

func (t *Tree) squared(a, b *point) (total float64) {
	for j, value := range a[:t.columns] {
		total += (value - b[j]) * (value - b[j])
	}
	return total
}

// Candidates returns, ascending, units among which is a row's winner.
func (t *Tree) Candidates(row int) []int32 { return t.listed(int(t.leafOf[row])) }

func (t *Tree) listed(leaf int) []int32 {
	if len(t.candidates[leaf]) == 0 {
		return t.all
	}
	return t.candidates[leaf]
}

// Nearest returns the winner among ascending candidates. It is exact.Distance,
// whose missing partial sums are zeros here.
func (t *Tree) Nearest(row []float32, candidates []int32) (winner int32) {
	var x point
	for j, value := range row {
		x[j] = float64(value)
	}
	// Distances order as their bits do, and whole numbers are compared without a branch.
	least := uint64(math.MaxUint64)
	for _, unit := range candidates {
		w := &t.units[unit]
		square := func(j int) float64 { return float64((x[j] - w[j]) * (x[j] - w[j])) }
		if distance := math.Float64bits(((square(0) + square(4)) + square(2)) + ((square(1) + square(5)) + square(3))); distance < least {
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
