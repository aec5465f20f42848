// Package cluster joins a map's weighted prototypes into a few groups, and says
// how good a grouping of rows is. Its results are the same on any number of
// threads and any processor.
package cluster

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
)

// Points is some vectors, each with a weight above 0.
type Points struct {
	rows.Device
	Vectors [][]float32
	Weights []float64
}

// Means returns a point for each of count groups, none of which may be empty: its
// members' weighted mean, with their total weight.
func (p Points) Means(groups []int, count int) Points {
	means := Points{Device: p.Device}
	for _, c := range p.centres(groups, count) {
		means.Vectors = append(means.Vectors, c.mean)
		means.Weights = append(means.Weights, c.weight)
	}
	return means
}

// centre is the weighted mean of a group that points may enter and leave.
type centre struct {
	members int
	weight  float64
	sums    []float64
	mean    []float32
}

func newCentre(width int) centre {
	return centre{sums: make([]float64, width), mean: make([]float32, width)}
}

// add takes in a vector or, with a negative weight, lets it go. Call settle afterwards.
func (c *centre) add(vector []float32, weight float64) {
	c.members += int(math.Copysign(1, weight))
	c.weight += weight
	for j, value := range vector {
		c.sums[j] += float64(weight * float64(value))
	}
}

func (c *centre) absorb(other centre) {
	c.members += other.members
	c.weight += other.weight
	for j, sum := range other.sums {
		c.sums[j] += sum
	}
	c.settle()
}

func (c *centre) settle() {
	for j, sum := range c.sums {
		c.mean[j] = float32(sum / c.weight)
	}
}

func (p Points) centres(groups []int, count int) []centre {
	centres := make([]centre, count)
	for group := range centres {
		centres[group] = newCentre(len(p.Vectors[0]))
	}
	for i, group := range groups {
		centres[group].add(p.Vectors[i], p.Weights[i])
	}
	for group := range centres {
		centres[group].settle()
	}
	return centres
}

// Gather draws count seeds from the points as k-means++ does, and returns each
// point's nearest. Far points are likely seeds, so a rare group is not lost.
func (p Points) Gather(ctx context.Context, count int, random exact.Random) ([]int, error) {
	groups := make([]int, len(p.Vectors))
	nearest := slices.Repeat([]float64{math.Inf(1)}, len(p.Vectors))
	chances := slices.Clone(p.Weights)
	var seeds []int
	var apart []float64
	for group := range count {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		seed := draw(chances, random.Uniform(group))
		for seed < 0 || slices.Contains(seeds, seed) {
			// The points that are left all equal a seed.
			seed++
		}
		seeds = append(seeds, seed)
		apart = apart[:0]
		for _, other := range seeds {
			apart = append(apart, p.Kernels.Distance(p.Vectors[seed], p.Vectors[other]))
		}
		for i, vector := range p.Vectors {
			// A seed that is twice as far from a point's own seed as the point is cannot be nearer.
			if apart[groups[i]] >= 4*nearest[i] {
				continue
			}
			squared := p.Kernels.Distance(vector, p.Vectors[seed])
			if squared < nearest[i] {
				groups[i], nearest[i] = group, squared
				chances[i] = float64(squared * p.Weights[i])
			}
		}
		groups[seed] = group
	}
	return groups, nil
}

// draw turns a uniform number into an index, in proportion to the chances. It is -1 if they are all 0.
func draw(chances []float64, uniform float64) int {
	total := 0.0
	for _, chance := range chances {
		total += chance
	}
	left, last := float64(uniform*total), -1
	for i, chance := range chances {
		if chance > 0 {
			last = i
		}
		if left < chance {
			break
		}
		left -= chance
	}
	return last
}
