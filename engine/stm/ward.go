package stm

import (
	"context"
	"math"
	"slices"
)

// cluster is a group of points in Ward's method.
type cluster struct {
	members []int
	centre  []float64
	// neighbours holds the clusters that it may join; nil is every other.
	neighbours []int
	partner    int
	cost       float64
}

type clustering struct {
	clusters []cluster
	// live holds, ascending, the clusters that have not been absorbed.
	live []int
}

// ward joins, again and again, the two clusters whose union adds least to the
// sum of squares, until count are left, in order of their lowest member. With
// neighbours, a connected graph, only adjacent clusters join. It keeps each
// cluster's best partner in place of a table of all pairs.
func ward(ctx context.Context, points [][]float64, neighbours [][]int, count int) ([][]int, error) {
	c := &clustering{clusters: make([]cluster, len(points)), live: countTo(len(points))}
	for i, point := range points {
		c.clusters[i] = cluster{members: []int{i}, centre: point}
		if neighbours != nil {
			c.clusters[i].neighbours = neighbours[i]
		}
	}
	for i := 0; i < len(points) && ctx.Err() == nil; i++ {
		c.findPartner(i)
	}
	for len(c.live) > count && ctx.Err() == nil {
		cheapest := c.live[0]
		for _, i := range c.live {
			if c.clusters[i].cost < c.clusters[cheapest].cost {
				cheapest = i
			}
		}
		partner := c.clusters[cheapest].partner
		c.join(min(cheapest, partner), max(cheapest, partner))
	}
	var groups [][]int
	for _, i := range c.live {
		groups = append(groups, c.clusters[i].members)
	}
	return groups, ctx.Err()
}

func (c *clustering) candidates(i int) []int {
	if neighbours := c.clusters[i].neighbours; neighbours != nil {
		return neighbours
	}
	return c.live
}

func (c *clustering) cost(i, j int) float64 {
	a, b := float64(len(c.clusters[i].members)), float64(len(c.clusters[j].members))
	return a * b / (a + b) * squaredDistance(c.clusters[i].centre, c.clusters[j].centre)
}

func (c *clustering) findPartner(i int) {
	c.clusters[i].cost = math.Inf(1)
	for _, j := range c.candidates(i) {
		c.offer(i, j)
	}
}

func (c *clustering) offer(i, j int) {
	if cost := c.cost(i, j); i != j && cost < c.clusters[i].cost {
		c.clusters[i].partner, c.clusters[i].cost = j, cost
	}
}

func (c *clustering) join(kept, absorbed int) {
	a, b := &c.clusters[kept], &c.clusters[absorbed]
	a.members = append(a.members, b.members...)
	share := float64(len(b.members)) / float64(len(a.members))
	for j, value := range b.centre {
		a.centre[j] += float64(share * (value - a.centre[j]))
	}
	c.live = slices.DeleteFunc(c.live, func(i int) bool { return i == absorbed })
	a.neighbours = append(a.neighbours, b.neighbours...)
	for _, i := range b.neighbours {
		list := slices.Concat(c.clusters[i].neighbours, []int{kept})
		slices.Sort(list)
		c.clusters[i].neighbours = slices.DeleteFunc(slices.Compact(list), func(other int) bool { return other == absorbed || other == i })
	}
	c.findPartner(kept)
	for _, i := range c.candidates(kept) {
		if partner := c.clusters[i].partner; partner == kept || partner == absorbed {
			c.findPartner(i)
		} else {
			c.offer(i, kept)
		}
	}
}
