package cluster

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/parallel"
)

// Tree lists the joins that make one group of some points, in the order that they are made.
type Tree []join

// join unites the groups that hold two points.
type join struct {
	a, b int
	cost float64
}

// Cut returns each point's group, once count are left.
func (t Tree) Cut(count int) []int {
	parents := make([]int, len(t)+1)
	for i := range parents {
		parents[i] = i
	}
	for _, j := range t[:len(parents)-count] {
		a, b := root(parents, j.a), root(parents, j.b)
		parents[max(a, b)] = min(a, b)
	}
	groups := make([]int, len(parents))
	next := 0
	for i := range groups {
		groups[i] = groups[root(parents, i)]
		if parents[i] == i {
			groups[i] = next
			next++
		}
	}
	return groups
}

// root follows a point's parents to the one that stands for its group, and shortens the way.
func root(parents []int, i int) int {
	for parents[i] != i {
		parents[i] = parents[parents[i]]
		i = parents[i]
	}
	return i
}

// Ward joins, again and again, the two groups whose union adds least to the weighted sum of squares.
func (p Points) Ward(ctx context.Context) (Tree, error) {
	costs := make(costTable, len(p.Vectors))
	err := parallel.Blocks(ctx, p.Threads, len(costs), 1, func(_, i, _ int) {
		costs[i] = make([]float64, i)
		for j := range i {
			costs[i][j] = wardCost(p.Weights[i], p.Weights[j], p.Kernels.Distance(p.Vectors[i], p.Vectors[j]))
		}
	})
	if err != nil {
		return nil, err
	}
	return p.agglomerate(ctx, costs, func(a, b side, other, apart float64) float64 {
		return (float64((a.weight+other)*a.cost) + float64((b.weight+other)*b.cost) - float64(other*apart)) / (a.weight + b.weight + other)
	})
}

func wardCost(a, b, squared float64) float64 { return a * b / (a + b) * squared }

// Average joins the two groups whose members have the least weighted mean distance from each other's.
func (p Points) Average(ctx context.Context, metric Metric) (Tree, error) {
	costs := make(costTable, len(p.Vectors))
	err := p.eachDistances(ctx, metric, func(i int) int { return i }, func(i int, distances []float64) { costs[i] = slices.Clone(distances) })
	if err != nil {
		return nil, err
	}
	return p.agglomerate(ctx, costs, func(a, b side, _, _ float64) float64 {
		return (float64(a.weight*a.cost) + float64(b.weight*b.cost)) / (a.weight + b.weight)
	})
}

// side is one of two groups that join: its weight, and its cost of joining some third group.
type side struct{ weight, cost float64 }

// costRule gives the cost of joining the union of a and b to a third group of weight
// other, where joining a and b cost apart (Lance and Williams, 1967).
type costRule func(a, b side, other, apart float64) float64

// costTable holds a cost for each pair i > j, at [i][j].
type costTable [][]float64

func (t costTable) of(i, j int) *float64 { return &t[max(i, j)][min(i, j)] }

// agglomerate follows a chain of nearest neighbours until two are each other's, and
// joins those. Its time and memory grow with the square of the points.
func (p Points) agglomerate(ctx context.Context, costs costTable, rule costRule) (Tree, error) {
	weights := slices.Clone(p.Weights)
	live := make([]int, len(costs))
	for i := range live {
		live[i] = i
	}
	var tree Tree
	var chain []int
	for len(live) > 1 && ctx.Err() == nil {
		chain = costs.extend(chain, live)
		a, b := chain[len(chain)-2], chain[len(chain)-1]
		chain = chain[:len(chain)-2]
		apart := *costs.of(a, b)
		tree = append(tree, join{a, b, apart})
		live = slices.DeleteFunc(live, func(i int) bool { return i == b })
		for _, i := range live {
			if i != a {
				// Rounding must not make a later join cheaper than this one.
				*costs.of(a, i) = max(apart, rule(side{weights[a], *costs.of(a, i)}, side{weights[b], *costs.of(b, i)}, weights[i], apart))
			}
		}
		weights[a] += weights[b]
	}
	slices.SortStableFunc(tree, func(a, b join) int { return cmp.Compare(a.cost, b.cost) })
	return tree, ctx.Err()
}

// extend lengthens a chain until its last two groups are each other's nearest.
func (t costTable) extend(chain, live []int) []int {
	if len(chain) == 0 {
		chain = append(chain, live[0])
	}
	for {
		last := chain[len(chain)-1]
		nearest, least := -1, math.Inf(1)
		for _, i := range live {
			if i != last && (nearest < 0 || *t.of(last, i) < least) && !slices.Contains(chain[:max(0, len(chain)-2)], i) {
				nearest, least = i, *t.of(last, i)
			}
		}
		if len(chain) > 1 && *t.of(last, chain[len(chain)-2]) <= least {
			return chain
		}
		chain = append(chain, nearest)
	}
}
