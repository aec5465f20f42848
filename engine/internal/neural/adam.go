package neural

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/modelfile"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// These are the newest slope's shares in the two running averages: the paper's 1-β₁ and 1-β₂.
const meanShare, squareShare = 0.1, 0.01

// Adam is the solver of Kingma and Ba (2015), with the weight decay of Loshchilov and
// Hutter (2019), for one array of weights.
type Adam struct {
	Weights []float32
	// means and squares are the running averages of each weight's slopes, and of their squares.
	means, squares []float32
}

// NewAdam returns a solver that moves the weights in place.
func NewAdam(weights []float32) Adam {
	return Adam{weights, make([]float32, len(weights)), make([]float32, len(weights))}
}

// Step makes the step of the given number, counted from 0.
func (a Adam) Step(m Machine, slopes []float32, step int, rate, decay float64) {
	const weightsPerTask = 1 << 16
	// The averages start at 0, and so are too small at first.
	filled := func(share float64) float64 { return 1 - math.Pow(1-share, float64(step+1)) }
	factors := simd.AdamStep{
		Rate:      float32(rate * math.Sqrt(filled(squareShare)) / filled(meanShare)),
		MeanShare: meanShare, SquareShare: squareShare, Kept: float32(1 - rate*decay),
	}
	// The context never ends, so there is no error.
	_ = parallel.Blocks(context.Background(), m.Threads, len(slopes), weightsPerTask, func(_, first, end int) {
		m.Adam(factors, a.Weights[first:end], slopes[first:end], a.means[first:end], a.squares[first:end])
	})
}

// Solvers is all that a checkpoint must hold of a network's training.
type Solvers []Adam

func (s Solvers) arrays() map[string][]float32 {
	arrays := map[string][]float32{}
	for k, a := range s {
		arrays[fmt.Sprint("weights_", k)] = a.Weights
		arrays[fmt.Sprint("means_", k)] = a.means
		arrays[fmt.Sprint("squares_", k)] = a.squares
	}
	return arrays
}

// Tensors returns a copy of the state.
func (s Solvers) Tensors() map[string]modelfile.Tensor {
	tensors := map[string]modelfile.Tensor{}
	for name, values := range s.arrays() {
		tensors[name] = modelfile.Vector(slices.Clone(values))
	}
	return tensors
}

// Restore takes up the state that Tensors gave.
func (s Solvers) Restore(file *modelfile.File) error {
	for name, values := range s.arrays() {
		saved, err := modelfile.Values[float32](file, name, len(values))
		if err != nil {
			return err
		}
		copy(values, saved)
	}
	return nil
}
