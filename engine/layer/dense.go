package layer

import (
	"gonum.org/v1/gonum/blas/blas32"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/internal/neural"
	"github.com/topolearn/topolearn/internal/simd"
)

// dense returns a layer's outputs for the rows x. Gorgonia's own product, broadcast
// and rectifier would each allocate and copy a matrix in every run.
func dense(m neural.Machine, name string, l neural.Layer, weights, x *gorgonia.Node) (*gorgonia.Node, error) {
	// A slope's third input is the gradient that reaches the layer's sums.
	byWeights := func(slope []float32, inputs [][]float32) {
		matrix, biases := l.Split(slope)
		m.Multiply(matrix, simd.NewMatrix(inputs[1], l.Inputs).T(), simd.NewMatrix(inputs[2], l.Outputs), nil)
		sumRows(biases, inputs[2])
	}
	byRows := func(slope []float32, inputs [][]float32) {
		matrix, _ := l.Split(inputs[0])
		m.Multiply(simd.NewMatrix(slope, l.Inputs), simd.NewMatrix(inputs[2], l.Outputs), matrix.T(), nil)
	}
	slopes := []*function{{name: name + " by weights", shape: weights.Shape().Clone(), fill: byWeights}}
	// Gorgonia runs every slope that there is, and nothing needs that of the network's input.
	if !x.IsVar() {
		slopes = append(slopes, &function{name: name + " by rows", shape: x.Shape().Clone(), fill: byRows})
	}
	shape := tensor.Shape{x.Shape()[0], l.Outputs}
	sums, err := apply(&function{
		name: name, shape: shape, slopes: slopes,
		fill: func(outputs []float32, inputs [][]float32) {
			matrix, biases := l.Split(inputs[0])
			m.Multiply(simd.NewMatrix(outputs, l.Outputs), simd.NewMatrix(inputs[1], l.Inputs), matrix, biases)
		},
	}, weights, x)
	if err != nil || !l.Rectified {
		return sums, err
	}
	return apply(&function{
		name: name + " rectified", shape: shape,
		fill: func(outputs []float32, inputs [][]float32) { m.Gate(outputs, inputs[0], inputs[0]) },
		slopes: []*function{{
			name: name + " rectified by sums", shape: shape,
			fill: func(slope []float32, inputs [][]float32) { m.Gate(slope, inputs[1], inputs[0]) },
		}},
	}, sums)
}

// sumRows adds up rows of the totals' width.
func sumRows(totals, rows []float32) {
	clear(totals)
	for first := 0; first < len(rows); first += len(totals) {
		blas32.Implementation().Saxpy(len(totals), 1, rows[first:], 1, totals, 1)
	}
}
