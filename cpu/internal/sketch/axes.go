package sketch

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	axisCount = Width - 1
	// rounds of subspace iteration come within a few percent of the principal axes' bound.
	rounds = 2
	// rowsPerTask is whole tiles.
	rowsPerTask = 64
)

// Projected returns a Maker whose sketches keep only the sample's main
// directions. The rows must be wider than Width, and the sample whole tiles.
// It is overwritten.
func (m *Maker) Projected(ctx context.Context, sample []float32, threads int) (*Maker, error) {
	main, err := m.mainAxes(ctx, sample, threads)
	if err != nil {
		return nil, err
	}
	projected := *m
	projected.allowance += roundingAllowance(Width)
	width := m.scaledWidth()
	axes := make([]int16, axisCount*width)
	for k, axis := range slices.Collect(slices.Chunk(main, m.columns)) {
		m.kernels.Quantise(axes[k*width:], axis, radius)
	}
	projected.axes = m.kernels.NewSketchPanels(Width, width)
	projected.axes.Pack(axes, make([]int32, axisCount))
	projected.shrink = 1 / math.Sqrt(largestRowSum(projected.axes, axes, width))
	return &projected, nil
}

// largestRowSum bounds the squared norm of the axes' matrix, by Gershgorin's theorem.
func largestRowSum(panels *simd.SketchPanels, axes []int16, width int) float64 {
	products, largest := make([]float32, Width*panels.Stride), 1.0
	panels.Score(products, append(axes, make([]int16, width)...))
	for k := range axisCount {
		sum := 0.0
		for _, product := range products[k*panels.Stride:][:axisCount] {
			sum += math.Abs(float64(product))
		}
		largest = max(largest, sum)
	}
	// The products were rounded to float32.
	return largest * (1 + 0x1p-22)
}

// mainAxes returns vectors of length 1 or 0, nearly orthogonal, that hold most of the sample.
func (m *Maker) mainAxes(ctx context.Context, rows []float32, threads int) ([]float32, error) {
	count := len(rows) / m.columns
	// The spare columns make whole tiles.
	columns := make([]float32, (m.columns+simd.TileRows-1)/simd.TileRows*simd.TileRows*count)
	err := parallel.Blocks(ctx, threads, count, rowsPerTask, func(_, first, end int) {
		w, whole := m.NewWriter(), make([]int16, m.columns)
		for row := range slices.Chunk(rows[first*m.columns:end*m.columns], m.columns) {
			// As whole numbers within the ball, no product overflows and no outlier dominates.
			w.scaleRow(whole, row)
			for j, value := range whole {
				row[j] = float32(value) * (1.0 / radius)
			}
		}
		transpose(columns[first:], count, rows[first*m.columns:], m.columns, end-first, m.columns)
	})
	axes := make([]float32, 0, axisCount*m.columns)
	for k := range axisCount {
		axes = append(axes, rows[k*count/axisCount*m.columns:][:m.columns]...)
	}
	for round := 0; round < rounds && err == nil; round++ {
		m.orthonormalise(axes)
		if axes, err = m.times(ctx, threads, rows, count, m.columns, axes); err == nil {
			axes, err = m.times(ctx, threads, columns, m.columns, count, axes)
		}
	}
	if err != nil {
		return nil, err
	}
	m.orthonormalise(axes)
	return axes, nil
}

// times multiplies a matrix, padded to whole tiles of rows, by each of axisCount vectors.
func (m *Maker) times(ctx context.Context, threads int, matrix []float32, rows, columns int, vectors []float32) ([]float32, error) {
	panels, result := m.kernels.NewPanels(axisCount, columns), make([]float32, axisCount*rows)
	panels.PackFactors(vectors)
	return result, parallel.Blocks(ctx, threads, len(matrix)/columns, rowsPerTask, func(_, first, end int) {
		products := make([]float32, (end-first)*panels.Stride)
		panels.Score(products, matrix[first*columns:end*columns])
		transpose(result[first:], rows, products, panels.Stride, min(end, rows)-first, axisCount)
	})
}

// transpose writes the columns of a matrix of few rows as the rows of another.
func transpose(to []float32, toStride int, from []float32, fromStride, rows, columns int) {
	for j := range columns {
		column := to[j*toStride:][:rows]
		for i := range column {
			column[i] = from[i*fromStride+j]
		}
	}
}

// orthonormalise leaves zeros for a vector that the earlier ones nearly span.
func (m *Maker) orthonormalise(vectors []float32) {
	var basis [][]float64
	for vector := range slices.Chunk(vectors, m.columns) {
		wide := make([]float64, m.columns)
		for j, value := range vector {
			wide[j] = float64(value)
		}
		before := floats.Dot(wide, wide)
		for _, earlier := range basis {
			m.kernels.AddScaled(wide, -floats.Dot(wide, earlier), earlier)
		}
		clear(vector)
		if after := floats.Dot(wide, wide); after > 1e-13*before && after > 1e-60 {
			floats.Scale(1/math.Sqrt(after), wide)
			for j, value := range wide {
				vector[j] = float32(value)
			}
			basis = append(basis, wide)
		}
	}
}
