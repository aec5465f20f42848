package cluster

import (
	"container/heap"
	"context"
	"slices"
)

// offer is a join that may be made, unless either group has changed since.
type offer struct {
	join
	// members is the number that the two groups had between them.
	members int
}

// offers is a heap, the cheapest first.
type offers []offer

func (o offers) Len() int           { return len(o) }
func (o offers) Less(i, j int) bool { return o[i].cost < o[j].cost }
func (o offers) Swap(i, j int)      { o[i], o[j] = o[j], o[i] }
func (o *offers) Push(item any)     { *o = append(*o, item.(offer)) }

func (o *offers) Pop() any {
	last := (*o)[len(*o)-1]
	*o = (*o)[:len(*o)-1]
	return last
}

// ConnectedWard is Ward, but joins only groups that hold a pair of neighbours.
// Every point must be reachable from every other.
func (p Points) ConnectedWard(ctx context.Context, neighbours [][]int) (Tree, error) {
	parents := make([]int, len(p.Vectors))
	touching := make([][]int, len(p.Vectors))
	for i := range parents {
		parents[i] = i
		touching[i] = slices.Clone(neighbours[i])
	}
	centres := p.centres(parents, len(parents))
	var queue offers
	propose := func(a, b int) {
		cost := wardCost(centres[a].weight, centres[b].weight, p.Kernels.Distance(centres[a].mean, centres[b].mean))
		heap.Push(&queue, offer{join{a, b, cost}, centres[a].members + centres[b].members})
	}
	for a, others := range touching {
		for _, b := range others {
			if a < b {
				propose(a, b)
			}
		}
	}
	var tree Tree
	for len(queue) > 0 && ctx.Err() == nil {
		o := heap.Pop(&queue).(offer)
		if parents[o.a] != o.a || parents[o.b] != o.b || centres[o.a].members+centres[o.b].members != o.members {
			continue
		}
		tree = append(tree, o.join)
		parents[o.b] = o.a
		centres[o.a].absorb(centres[o.b])
		others := slices.Concat(touching[o.a], touching[o.b])
		for at, other := range others {
			others[at] = root(parents, other)
		}
		slices.Sort(others)
		touching[o.a] = slices.DeleteFunc(slices.Compact(others), func(other int) bool { return other == o.a })
		for _, other := range touching[o.a] {
			propose(o.a, other)
		}
	}
	return tree, ctx.Err()
}

// Spread gives a group to each point that has -1, by way of its neighbours, so that
// a group that was in one piece stays so. The shortest steps are taken first.
// It needs no weights.
func (p Points) Spread(groups []int, neighbours [][]int) {
	var queue offers
	reach := func(from int) {
		for _, to := range neighbours[from] {
			if groups[to] < 0 {
				heap.Push(&queue, offer{join: join{from, to, p.Kernels.Distance(p.Vectors[from], p.Vectors[to])}})
			}
		}
	}
	for i, group := range groups {
		if group >= 0 {
			reach(i)
		}
	}
	for len(queue) > 0 {
		step := heap.Pop(&queue).(offer)
		if groups[step.b] < 0 {
			groups[step.b] = groups[step.a]
			reach(step.b)
		}
	}
}
