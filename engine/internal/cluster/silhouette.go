package cluster

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/parallel"
)

// Metric returns a function, for one goroutine, that fills in the distances from a vector to
// the first so many of some others. A distance is NaN if the two cannot be compared.
type Metric func(others [][]float32) func(distances []float64, from []float32)

// eachDistances calls use, on several goroutines, with each point's distances to the first count(i) points.
func (p Points) eachDistances(ctx context.Context, metric Metric, count func(i int) int, use func(i int, distances []float64)) error {
	const pointsPerTask = 16
	measures := make([]func([]float64, []float32), p.Threads)
	return parallel.Blocks(ctx, p.Threads, len(p.Vectors), pointsPerTask, func(worker, first, end int) {
		if measures[worker] == nil {
			measures[worker] = metric(p.Vectors)
		}
		distances := make([]float64, len(p.Vectors))
		for i := first; i < end; i++ {
			measures[worker](distances[:count(i)], p.Vectors[i])
			use(i, distances[:count(i)])
		}
	})
}

// Silhouettes returns the weighted mean silhouette (Rousseeuw, 1987) of each way to
// group the points, or NaN if it has only one group. A weight counts as so many copies
// of its point. The time grows with the square of the points, so more than mostExact
// get an estimate, from the silhouettes of every fourth.
func (p Points) Silhouettes(ctx context.Context, metric Metric, mostExact int, groupings ...[]int) ([]float64, error) {
	compact := make([][]int, len(groupings))
	each := make([][]float64, len(groupings))
	counts := make([]int, len(groupings))
	for g, groups := range groupings {
		compact[g], counts[g] = renumbered(groups)
		each[g] = make([]float64, len(p.Vectors))
	}
	measured := Points{Weights: slices.Clone(p.Weights)}
	for i := range measured.Weights {
		if len(p.Vectors) > mostExact && i%4 != 0 {
			measured.Weights[i] = 0
		}
	}
	others := func(i int) int {
		if measured.Weights[i] == 0 {
			return 0
		}
		return len(p.Vectors)
	}
	err := p.eachDistances(ctx, metric, others, func(i int, distances []float64) {
		for g, groups := range compact {
			each[g][i] = p.silhouette(i, distances, groups, counts[g])
		}
	})
	means := make([]float64, len(groupings))
	for g := range means {
		means[g] = math.NaN()
		if counts[g] > 1 {
			means[g] = measured.mean(each[g])
		}
	}
	return means, err
}

// renumbered counts the groups that occur, and numbers them from 0.
func renumbered(groups []int) (numbers []int, count int) {
	occurring := slices.Compact(slices.Sorted(slices.Values(groups)))
	numbers = make([]int, len(groups))
	for i, group := range groups {
		numbers[i], _ = slices.BinarySearch(occurring, group)
	}
	return numbers, len(occurring)
}

// silhouette compares a point's mean distance to the rest of its group with that to
// the nearest other group. It is 0 for a point that is alone.
func (p Points) silhouette(i int, distances []float64, groups []int, count int) float64 {
	sums, weights := make([]float64, count), make([]float64, count)
	for j, distance := range distances {
		if j != i && !math.IsNaN(distance) {
			sums[groups[j]] += float64(p.Weights[j] * distance)
			weights[groups[j]] += p.Weights[j]
		}
	}
	own := groups[i]
	weights[own] += otherCopies(p.Weights[i])
	nearest := math.Inf(1)
	for group, weight := range weights {
		if group != own && weight > 0 {
			nearest = min(nearest, sums[group]/weight)
		}
	}
	if weights[own] == 0 || math.IsInf(nearest, 1) || nearest == 0 && sums[own] == 0 {
		return 0
	}
	within := sums[own] / weights[own]
	return (nearest - within) / max(nearest, within)
}

// otherCopies is the weight of a row's copies, besides any one of them.
func otherCopies(weight float64) float64 { return max(0, weight-1) }

func (p Points) mean(values []float64) float64 {
	sum, total := 0.0, 0.0
	for i, value := range values {
		sum += float64(p.Weights[i] * value)
		total += p.Weights[i]
	}
	return sum / total
}
