package sketch

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/topolearn/topolearn/internal/simd"
)

const (
	axisCount = Width - 1
	// rounds of subspace iteration come within a few percent of the principal axes' bound.
	rounds = 2
)

// Projected returns a Maker whose sketches keep only the sample's main
// directions. The rows must be wider than Width, and the sample whole tiles.
func (m *Maker) Projected(sample []float32) *Maker {
	projected := *m
	projected.allowance += roundingAllowance(Width)
	width := m.scaledWidth()
	axes := make([]int16, axisCount*width)
	for k, axis := range slices.Collect(slices.Chunk(m.mainAxes(sample), m.columns)) {
		m.kernels.Quantise(axes[k*width:], axis, radius)
	}
	projected.axes = m.kernels.NewSketchPanels(Width, width)
	projected.axes.Pack(axes, make([]int32, axisCount))
	projected.shrink = 1 / math.Sqrt(largestRowSum(projected.axes, axes, width))
	return &projected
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
func (m *Maker) mainAxes(sample []float32) []float32 {
	count, w := len(sample)/m.columns, m.NewWriter()
	// As whole numbers within the ball, no product overflows and no outlier dominates.
	rows, whole := make([]float32, len(sample)), make([]int16, m.columns)
	for i := range count {
		w.scaleRow(whole, sample[i*m.columns:][:m.columns])
		for j, value := range whole {
			rows[i*m.columns+j] = float32(value) / radius
		}
	}
	columns := transposed(rows, count, m.columns, m.columns)
	columns = append(columns, make([]float32, -m.columns&(simd.TileRows-1)*count)...)
	axes := make([]float32, 0, axisCount*m.columns)
	for k := range axisCount {
		axes = append(axes, rows[k*count/axisCount*m.columns:][:m.columns]...)
	}
	for range rounds {
		m.orthonormalise(axes)
		axes = m.times(columns, m.columns, count, m.times(rows, count, m.columns, axes))
	}
	m.orthonormalise(axes)
	return axes
}

// times multiplies a matrix, padded to whole tiles of rows, by each of axisCount vectors.
func (m *Maker) times(matrix []float32, rows, columns int, vectors []float32) []float32 {
	panels := m.kernels.NewPanels(axisCount, columns)
	panels.PackFactors(vectors)
	products := make([]float32, len(matrix)/columns*panels.Stride)
	panels.Score(products, matrix)
	return transposed(products, rows, axisCount, panels.Stride)
}

func transposed(matrix []float32, rows, columns, stride int) []float32 {
	const run = 16
	result := make([]float32, rows*columns)
	for first := 0; first < rows; first += run {
		for j := range columns {
			for i := first; i < min(rows, first+run); i++ {
				result[j*rows+i] = matrix[i*stride+j]
			}
		}
	}
	return result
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
