package stm

import (
	"math"

	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

const powerIterations = 40

// principalAxis is a direction of greatest variance.
type principalAxis struct {
	direction []float64
	// scores holds each point's coordinate along it.
	scores    []float64
	deviation float64
}

// principalAxes returns the mean of some points and their first axes. It uses
// power iteration in a fixed order of operations, because LAPACK's results
// differ between processors. An axis that the points lack is all zeros.
func principalAxes(kernels *simd.Kernels, points [][]float64, count int) (mean []float64, axes []principalAxis) {
	mean, offsets := centred(kernels, points)
	columns := make([][]float64, len(mean))
	for j := range columns {
		columns[j] = make([]float64, len(offsets))
		for i, offset := range offsets {
			columns[j][i] = offset[j]
		}
	}
	for index := range count {
		direction, random := make([]float64, len(mean)), exact.NewRandom(0, "axis").Fork(index)
		for j := range direction {
			direction[j] = random.Uniform(j) - 0.5
		}
		for range powerIterations {
			direction = combine(kernels, offsets, combine(kernels, columns, direction))
			rows.Normalise(direction)
		}
		scores := combine(kernels, columns, direction)
		axes = append(axes, principalAxis{direction, scores, math.Sqrt(dot(scores, scores) / float64(max(1, len(offsets)-1)))})
		for i, offset := range offsets {
			kernels.AddScaled(offset, -scores[i], direction)
		}
		for j, column := range columns {
			kernels.AddScaled(column, -direction[j], scores)
		}
	}
	return mean, axes
}

func centred(kernels *simd.Kernels, points [][]float64) (mean []float64, offsets [][]float64) {
	mean = make([]float64, len(points[0]))
	for _, point := range points {
		kernels.AddScaled(mean, 1, point)
	}
	for j := range mean {
		mean[j] /= float64(len(points))
	}
	for _, point := range points {
		offset := append([]float64(nil), point...)
		kernels.AddScaled(offset, -1, mean)
		offsets = append(offsets, offset)
	}
	return mean, offsets
}

// meanVariance is the mean, over columns, of the points' variance.
func meanVariance(kernels *simd.Kernels, points [][]float64) float64 {
	mean, offsets := centred(kernels, points)
	total := 0.0
	for _, offset := range offsets {
		total += dot(offset, offset)
	}
	return total / float64(len(offsets)*len(mean))
}

// combine returns Σ weights[i]·vectors[i].
func combine(kernels *simd.Kernels, vectors [][]float64, weights []float64) []float64 {
	total := make([]float64, len(vectors[0]))
	for i, vector := range vectors {
		kernels.AddScaled(total, weights[i], vector)
	}
	return total
}

func dot(a, b []float64) (total float64) {
	for j, value := range a {
		total += float64(value * b[j])
	}
	return total
}

func squaredDistance(a, b []float64) (total float64) {
	for j, value := range a {
		total += float64((value - b[j]) * (value - b[j]))
	}
	return total
}
