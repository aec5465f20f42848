package cluster

import (
	"math"
	"slices"
)

// mostParted limits the groups, since the time can grow with their cube. More are taken not to be parted.
const mostParted = 200

// Parted counts the groups, those of a few strays aside, if the points thin out between every
// two neighbours among them. Otherwise it is 0. A silhouette cannot tell that: the halves of an
// even spread have one of up to 0.6.
func (p Points) Parted(groups []int) int {
	groups, count := renumbered(groups)
	if count < 2 || count > mostParted {
		return 0
	}
	centres := p.Means(groups, count).Vectors
	squared := make([][]float64, count)
	for group, centre := range centres {
		for _, vector := range p.Vectors {
			squared[group] = append(squared[group], p.Kernels.Distance(vector, centre))
		}
	}
	large := withoutStrays(groups, count)
	for at, a := range large {
		for _, b := range large[:at] {
			if p.areNeighbours(centres, large, a, b) && !hasValley(p.alongLine(groups, a, b, p.Kernels.Distance(centres[a], centres[b]), squared)) {
				return 0
			}
		}
	}
	if len(large) < 2 {
		return 0
	}
	return len(large)
}

// withoutStrays lists the groups, but for those that are both a slight part of the points and too small to show a peak.
func withoutStrays(groups []int, count int) (large []int) {
	const fewestForAPeak, slightParts = 9, 50
	sizes := make([]int, count)
	for _, group := range groups {
		sizes[group]++
	}
	for group, size := range sizes {
		if size >= fewestForAPeak || size*slightParts >= len(groups) {
			large = append(large, group)
		}
	}
	return large
}

// areNeighbours reports whether, among some groups, no third centre is nearer to the middle of two than they are.
func (p Points) areNeighbours(centres [][]float32, among []int, a, b int) bool {
	apart := p.Kernels.Distance(centres[a], centres[b])
	return !slices.ContainsFunc(among, func(third int) bool {
		return p.Kernels.Distance(centres[third], centres[a])+p.Kernels.Distance(centres[third], centres[b]) < apart
	})
}

// The line between two centres is sampled at lineSteps+1 places, each of which
// counts the points up to reachSteps steps before and after it.
const lineSteps, reachSteps = 12, 2

// alongLine returns the weight of the points at each place on the line between the centres
// of groups a and b, given the squared distances between those and from each centre to each
// point. It counts the points of any group in a tube round the line: the two groups' own
// would thin out at their border even in an even spread.
func (p Points) alongLine(groups []int, a, b int, apart float64, squared [][]float64) (weights [lineSteps + 1]float64) {
	along, aside := make([]float64, len(groups)), make([]float64, len(groups))
	members := map[int][]float64{}
	for i, fromA := range squared[a] {
		along[i] = (fromA - squared[b][i] + apart) / (2 * apart)
		aside[i] = fromA - float64(along[i]*along[i]*apart)
		if groups[i] == a || groups[i] == b {
			members[groups[i]] = append(members[groups[i]], aside[i])
		}
	}
	// The least width allows for rounding, where all the points are on the line.
	tube := apart / 1000
	for _, own := range members {
		slices.Sort(own)
		tube = max(tube, own[len(own)*3/4])
	}
	// In this unit, weights vary by chance as counts do.
	unit := p.mean(p.Weights)
	for i, weight := range p.Weights {
		for place := range weights {
			if aside[i] <= tube && math.Abs(float64(along[i]*lineSteps)-float64(place)) <= reachSteps {
				weights[place] += weight / unit
			}
		}
	}
	return weights
}

// hasValley reports whether some place has at most half the weight of a peak on
// each side of it, and less than chance would explain.
func hasValley(weights [lineSteps + 1]float64) bool {
	const deviations = 2.5
	for place := 1; place < lineSteps; place++ {
		low := weights[place]
		peak := min(slices.Max(weights[:place]), slices.Max(weights[place+1:]))
		if low <= peak/2 && peak-low > deviations*math.Sqrt(peak+low) {
			return true
		}
	}
	return false
}
