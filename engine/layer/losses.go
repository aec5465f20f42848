package layer

import (
	"gonum.org/v1/gonum/blas/blas32"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/internal/neural"
	"github.com/topolearn/topolearn/internal/simd"
)

// summed returns a scalar node, from a function that finds a loss and its slope by x
// at once. The further inputs are held fixed.
func summed(name string, lossAndSlope func(slope []float32, inputs [][]float32) float32, x *gorgonia.Node, fixed ...*gorgonia.Node) (*gorgonia.Node, error) {
	slope := make([]float32, x.Shape().TotalSize())
	return apply(&function{
		name: name, shape: tensor.ScalarShape(),
		fill: func(loss []float32, inputs [][]float32) { loss[0] = lossAndSlope(slope, inputs) },
		slopes: []*function{{
			name: name + " slope", shape: x.Shape().Clone(), afterResult: true,
			fill: func(scaled []float32, inputs [][]float32) {
				clear(scaled)
				blas32.Implementation().Saxpy(len(slope), inputs[len(inputs)-1][0], slope, 1, scaled, 1)
			},
		}},
	}, append(gorgonia.Nodes{x}, fixed...)...)
}

// decoderLoss is the first part of a [neural.Task]'s loss. An output may pass its feature's
// extreme for free where the target is that extreme, so the background of an image stays clean.
func decoderLoss(task *neural.Task, outputs, targets *gorgonia.Node) (*gorgonia.Node, error) {
	return summed("decoder loss", func(slope []float32, inputs [][]float32) float32 {
		width := len(task.Lowest)
		total := 0.0
		for first := 0; first < len(slope); first += width {
			gaps := slope[first:][:width]
			task.Machine.Misses(gaps, inputs[0][first:], inputs[1][first:], task.Lowest, task.Highest)
			total += float64(task.Machine.Norm(gaps))
		}
		blas32.Implementation().Sscal(len(slope), 2*task.DecoderWeight, slope, 1)
		return task.DecoderWeight * float32(total)
	}, outputs, targets)
}

// mapLoss is the second part of a [neural.Task]'s loss.
func mapLoss(task *neural.Task, squared, operator *gorgonia.Node) (*gorgonia.Node, error) {
	units := squared.Shape()[1]
	shares := make([]float64, units)
	return summed("map loss", func(slope []float32, inputs [][]float32) float32 {
		total := 0.0
		for first := 0; first < len(slope); first += units {
			squared, h := inputs[0][first:][:units], inputs[1][first:][:units]
			mass := 0.0
			for unit, d := range squared {
				shares[unit] = -float64(d) / 2
				total -= float64(h[unit]) * shares[unit]
				mass += float64(h[unit])
			}
			push := float64(task.Repulsion) * mass
			total += push * task.Machine.Softmax(shares)
			for unit, share := range shares {
				// Adding 1 and taking it off again rounds the tiny slopes of far units to 0.
				// They would otherwise be subnormal numbers, which are slow.
				slope[first+unit] = float32((float64(h[unit])-push*share)/2+1) - 1
			}
		}
		return float32(total)
	}, squared, operator)
}

// squaredDistances returns the squared distance from each row of x to each row of w.
func squaredDistances(m neural.Machine, x, w *gorgonia.Node) (*gorgonia.Node, error) {
	rows, width := x.Shape()[0], x.Shape()[1]
	units := w.Shape()[0]
	// A slope's third input is the gradient that reaches the distances.
	byRows := func(slope []float32, inputs [][]float32) {
		distanceSlopes(m, slope, inputs[0], inputs[1], simd.NewMatrix(inputs[2], units))
	}
	byUnits := func(slope []float32, inputs [][]float32) {
		distanceSlopes(m, slope, inputs[1], inputs[0], simd.NewMatrix(inputs[2], units).T())
	}
	return apply(&function{
		name: "squared distances", shape: tensor.Shape{rows, units},
		fill: func(squared []float32, inputs [][]float32) { m.SquaredDistances(squared, inputs[0], inputs[1], width) },
		slopes: []*function{
			{name: "squared distances by rows", shape: x.Shape().Clone(), fill: byRows},
			{name: "squared distances by units", shape: w.Shape().Clone(), fill: byUnits},
		},
	}, x, w)
}

// distanceSlopes writes 2·Σⱼ gᵢⱼ·(ownᵢ - othersⱼ) for each i.
func distanceSlopes(m neural.Machine, slope, own, others []float32, g simd.Matrix) {
	width := len(own) / g.Rows
	m.Multiply(simd.NewMatrix(slope, width), g, simd.NewMatrix(others, width), nil)
	for i := range g.Rows {
		var total float32
		for j := range g.Columns {
			total += g.At(i, j)
		}
		for at := i * width; at < (i+1)*width; at++ {
			slope[at] = 2 * (total*own[at] - slope[at])
		}
	}
}
