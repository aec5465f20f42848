package cluster

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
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
			if !p.areNeighbours(centres, large, a, b) {
				continue
			}
			stops := p.alongLine(groups, a, b, p.Kernels.Distance(centres[a], centres[b]), squared)
			if !hasValley(stops) && !hasGulf(stops) {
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

// stop is a point's place along a line, from 0 at one centre to 1 at the other.
type stop struct{ along, weight float64 }

// alongLine returns the points that are near the line between the centres of groups a and b,
// given the squared distances between those and from each centre to each point. It takes
// those of any group in a tube round the line: the two groups' own would thin out at their
// border even in an even spread.
func (p Points) alongLine(groups []int, a, b int, apart float64, squared [][]float64) (stops []stop) {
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
		if aside[i] <= tube && along[i] >= -0.5 && along[i] <= 1.5 {
			stops = append(stops, stop{along[i], weight / unit})
		}
	}
	return stops
}

// hasValley reports whether some third of the line has at most half the weight of
// one on each side of it, and less than chance would explain.
func hasValley(stops []stop) bool {
	const steps, reach, deviations = 12, 2, 2.5
	var weights [steps + 1]float64
	for _, s := range stops {
		for place := range weights {
			if math.Abs(float64(s.along*steps)-float64(place)) <= reach {
				weights[place] += s.weight
			}
		}
	}
	for place := 1; place < steps; place++ {
		low := weights[place]
		peak := min(slices.Max(weights[:place]), slices.Max(weights[place+1:]))
		if low <= peak/2 && peak-low > deviations*math.Sqrt(peak+low) {
			return true
		}
	}
	return false
}

// hasGulf serves where there are too few points to show a valley. It reports whether
// most of their range is one gap, wider than an even spread would leave by chance.
func hasGulf(stops []stop) bool {
	const fewestOnASide, chance = 3, 0.01
	slices.SortFunc(stops, func(a, b stop) int { return cmp.Compare(a.along, b.along) })
	gaps := float64(len(stops) - 1)
	for at := fewestOnASide; at <= len(stops)-fewestOnASide; at++ {
		share := (stops[at].along - stops[at-1].along) / (stops[len(stops)-1].along - stops[0].along)
		if share >= 1 || share > 0.5 && float64((gaps-1)*exact.Log(1-share)) < exact.Log(chance/gaps) {
			return true
		}
	}
	return false
}
