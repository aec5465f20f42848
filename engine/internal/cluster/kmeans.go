package cluster

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

const (
	// There are as many restarts as read about restartBudget values in one sweep each, within these limits.
	restartBudget                = 1 << 26
	fewestRestarts, mostRestarts = 4, 50
	// mostSweeps ends a run that rounding keeps moving.
	mostSweeps = 100
)

// run is the outcome of k-means from one start.
type run struct {
	groups []int
	// inertia is the points' weighted sum of squared distances from their groups' means.
	inertia float64
	// parting, from 0 to 1, is their mean silhouette, measured to the groups' means.
	parting float64
}

// KMeans returns each point's group, of count, none of them empty: the best of many runs.
func (p Points) KMeans(ctx context.Context, count int, random exact.Random) ([]int, error) {
	// Each distance has an overhead, of about 64 values.
	sweep := len(p.Vectors) * count * (len(p.Vectors[0]) + 64)
	runs := make([]run, min(max(restartBudget/sweep, fewestRestarts), mostRestarts))
	err := parallel.Blocks(ctx, p.Threads, len(runs), 1, func(_, at, _ int) {
		groups, err := p.Gather(ctx, count, random.Fork(at))
		if err == nil {
			runs[at] = p.judge(groups, p.improve(ctx, groups, count))
		}
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return bestRun(runs).groups, nil
}

// bestRun is that of least inertia, unless one that fits nearly as well is far better
// parted. By inertia alone, halving a large group can beat setting a small, far one apart.
func bestRun(runs []run) run {
	const nearlyAsWell, farBetter = 1.25, 0.1
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.inertia, b.inertia) })
	for _, r := range runs {
		if r.inertia <= nearlyAsWell*runs[0].inertia && r.parting >= runs[0].parting+farBetter {
			return r
		}
	}
	return runs[0]
}

func (p Points) judge(groups []int, centres []centre) run {
	r := run{groups: groups}
	total := 0.0
	for i, vector := range p.Vectors {
		own, next := 0.0, math.Inf(1)
		for group := range centres {
			squared := p.Kernels.Distance(vector, centres[group].mean)
			if group == groups[i] {
				own = squared
			} else {
				next = min(next, squared)
			}
		}
		total += p.Weights[i]
		r.inertia += float64(p.Weights[i] * own)
		if own < next {
			r.parting += float64(p.Weights[i] * (1 - math.Sqrt(own/next)))
		}
	}
	r.parting /= total
	return r
}

// improve moves one point at a time to the group where it adds least to the
// inertia (Hartigan's method). That escapes some poor answers on which Lloyd's
// steps rest when points are heavy, and it empties no group.
func (p Points) improve(ctx context.Context, groups []int, count int) []centre {
	centres := p.centres(groups, count)
	moved := true
	for sweep := 0; moved && sweep < mostSweeps && ctx.Err() == nil; sweep++ {
		moved = false
		for i, vector := range p.Vectors {
			own, best := groups[i], p.cheapestGroup(i, groups[i], centres)
			if best == own {
				continue
			}
			centres[own].add(vector, -p.Weights[i])
			centres[own].settle()
			centres[best].add(vector, p.Weights[i])
			centres[best].settle()
			groups[i] = best
			moved = true
		}
	}
	return centres
}

func (p Points) cheapestGroup(i, own int, centres []centre) int {
	vector, weight := p.Vectors[i], p.Weights[i]
	others := centres[own].weight - weight
	if centres[own].members == 1 || others <= 0 {
		return own
	}
	best := own
	least := p.Kernels.Distance(vector, centres[own].mean) * centres[own].weight / others
	for group := range centres {
		if group == own {
			continue
		}
		c := &centres[group]
		cost := p.Kernels.Distance(vector, c.mean) * c.weight / (c.weight + weight)
		if cost < least {
			best, least = group, cost
		}
	}
	return best
}
