package stm

import (
	"cmp"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/simd"
)

// layoutBudget bounds, in distances, each stage of a layout of many classes.
const layoutBudget = 1 << 28

// layOut returns an anchor for each class, so that regions are even and classes
// with close means are close on the grid. There are no more classes than units.
func layOut(kernels *simd.Kernels, g Grid, means [][]float64) []Point {
	anchors := rankedPlaces(kernels, g, means)
	evenOut(g, anchors)
	for class, at := range anchors {
		anchors[class] = g.place(g.pointAt(at))
	}
	if _, homeless := regionsOf(g, anchors); homeless >= 0 {
		snapToUnits(g, anchors)
	}
	swapTowardsLikeness(g, anchors, means)
	points := make([]Point, len(anchors))
	for class, at := range anchors {
		points[class] = g.pointAt(at)
	}
	return points
}

// rankedPlaces spreads the classes by their rank on each principal axis.
func rankedPlaces(kernels *simd.Kernels, g Grid, means [][]float64) []place {
	places, long := make([]place, len(means)), g.longAxes()
	_, principal := principalAxes(kernels, means, len(long))
	for index, axis := range long {
		order, scores := countTo(len(means)), principal[index].scores
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
		for rank, class := range order {
			places[class][axis] = evenlySpaced(rank, len(order), g.shape()[axis])
		}
	}
	return places
}

func countTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// evenlySpaced is the middle of one of count equal parts of an axis, which runs
// from half a unit before its first to half a unit past its last.
func evenlySpaced(index, count, length int) float64 {
	return (float64(index)+0.5)*float64(length)/float64(count) - 0.5
}

// evenOut runs Lloyd's algorithm over the area of the grid.
func evenOut(g Grid, anchors []place) {
	area := finerPlaces(g, max(4096, 16*len(anchors)))
	owners := slices.Repeat([]int{-1}, len(area))
	for rounds, settled := min(100, layoutBudget/(len(area)*len(anchors))), false; rounds > 0 && !settled; rounds-- {
		pulls, counts := make([]place, len(anchors)), make([]float64, len(anchors))
		settled = true
		for i, at := range area {
			class, _ := g.nearest(at, anchors)
			settled = settled && class == owners[i]
			owners[i] = class
			for axis, way := range g.offset(anchors[class], at) {
				pulls[class][axis] += way
			}
			counts[class]++
		}
		for class, pull := range pulls {
			for axis, way := range pull {
				anchors[class][axis] += way / max(1, counts[class])
			}
		}
	}
}

// finerPlaces covers the grid evenly with at least the given number of places.
func finerPlaces(g Grid, least int) []place {
	shape := g.shape()
	fine := Grid{Rows: shape[0], Columns: shape[1], Layers: shape[2]}
	lengths := [3]*int{&fine.Rows, &fine.Columns, &fine.Layers}
	for g.Units() > 1 && fine.Units() < least {
		for _, axis := range g.longAxes() {
			*lengths[axis] += shape[axis]
		}
	}
	places := fine.unitPlaces()
	for i, at := range places {
		for axis, index := range at {
			places[i][axis] = evenlySpaced(int(index), *lengths[axis], shape[axis])
		}
		if g.Hex && g.Rows > 1 {
			places[i][1] += 0.25
		}
	}
	return places
}

// snapToUnits gives each class a unit of its own, on a crowded grid.
func snapToUnits(g Grid, anchors []place) {
	free := g.unitPlaces()
	for class, at := range anchors {
		unit, _ := g.nearest(at, free)
		anchors[class] = free[unit]
		free = slices.Delete(free, unit, unit+1)
	}
}

// swapTowardsLikeness exchanges anchors while that raises the correlation of
// distances between anchors with distances between class means. A swap changes
// neither set of distances, so only their inner product matters.
func swapTowardsLikeness(g Grid, anchors []place, means [][]float64) {
	n := len(anchors)
	sweeps := min(20, layoutBudget/(n*n*n))
	if sweeps == 0 {
		return
	}
	apart, unlike := make([]float64, n*n), make([]float64, n*n)
	for pair := range apart {
		apart[pair] = math.Sqrt(g.squared(anchors[pair/n], anchors[pair%n]))
		unlike[pair] = math.Sqrt(squaredDistance(means[pair/n], means[pair%n]))
	}
	seats := countTo(n)
	for swapped := true; swapped && sweeps > 0; sweeps-- {
		swapped = false
		for a := range n {
			for b := range a {
				gain := 0.0
				for other, seat := range seats {
					if other != a && other != b {
						gain += float64((unlike[a*n+other] - unlike[b*n+other]) * (apart[seats[b]*n+seat] - apart[seats[a]*n+seat]))
					}
				}
				if gain > 0 {
					seats[a], seats[b] = seats[b], seats[a]
					anchors[a], anchors[b] = anchors[b], anchors[a]
					swapped = true
				}
			}
		}
	}
}
