package stm

import (
	"math"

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
func principalAxes(points [][]float64, count int) (mean []float64, axes []principalAxis) {
	mean, rows := centred(points)
	columns := make([][]float64, len(mean))
	for j := range columns {
		columns[j] = make([]float64, len(rows))
		for i, row := range rows {
			columns[j][i] = row[j]
		}
	}
	for index := range count {
		direction, random := make([]float64, len(mean)), exact.NewRandom(0, "axis").Fork(index)
		for j := range direction {
			direction[j] = random.Uniform(j) - 0.5
		}
		for range powerIterations {
			direction = combine(rows, combine(columns, direction))
			normalise(direction)
		}
		scores := combine(columns, direction)
		axes = append(axes, principalAxis{direction, scores, math.Sqrt(dot(scores, scores) / float64(max(1, len(rows)-1)))})
		for i, row := range rows {
			simd.Best().AddScaled(row, -scores[i], direction)
		}
		for j, column := range columns {
			simd.Best().AddScaled(column, -direction[j], scores)
		}
	}
	return mean, axes
}

func centred(points [][]float64) (mean []float64, rows [][]float64) {
	mean = make([]float64, len(points[0]))
	for _, point := range points {
		simd.Best().AddScaled(mean, 1, point)
	}
	for j := range mean {
		mean[j] /= float64(len(points))
	}
	for _, point := range points {
		row := append([]float64(nil), point...)
		simd.Best().AddScaled(row, -1, mean)
		rows = append(rows, row)
	}
	return mean, rows
}

// meanVariance is the mean, over columns, of the points' variance.
func meanVariance(points [][]float64) float64 {
	mean, rows := centred(points)
	total := 0.0
	for _, row := range rows {
		total += dot(row, row)
	}
	return total / float64(len(rows)*len(mean))
}

// combine returns Σ weights[i]·vectors[i].
func combine(vectors [][]float64, weights []float64) []float64 {
	total := make([]float64, len(vectors[0]))
	for i, vector := range vectors {
		simd.Best().AddScaled(total, weights[i], vector)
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
