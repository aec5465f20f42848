// Package neural holds an autoencoder: its weights, how they are run, and the parts
// of its training that need no gradients. Those come from a [Trainer], so that a
// program which only runs a network links no tensor library.
package neural

import (
	"fmt"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/modelfile"
	"github.com/topolearn/topolearn/internal/simd"
)

// MostWeights limits a network to a file of 256 MiB, and its training to about 1.5 GiB.
const MostWeights = 1 << 26

// Layer is a dense layer.
type Layer struct {
	Inputs, Outputs int
	// Rectified says that negative outputs become 0.
	Rectified bool
	// Weights has a row of Outputs for each input, and then one of biases.
	Weights []float32
}

// Size is the number of the layer's weights and biases.
func (l Layer) Size() int { return (l.Inputs + 1) * l.Outputs }

// Split parts some values that are laid out like the Weights into a matrix and biases.
func (l Layer) Split(values []float32) (matrix simd.Matrix, biases []float32) {
	end := l.Inputs * l.Outputs
	return simd.NewMatrix(values[:end], l.Outputs), values[end:]
}

// Network is an encoder's layers, and then those of a decoder that mirrors it.
type Network []Layer

// NewNetwork returns one with no weights yet. The last of the widths is the code's.
func NewNetwork(features int, widths []int) (Network, error) {
	sizes := append([]int{features}, widths...)
	if len(widths) == 0 || slices.Min(sizes) < 1 {
		return nil, fmt.Errorf("the widths are %v: give one or more, each at least 1", widths)
	}
	// The decoder's sizes are the encoder's in reverse.
	for _, width := range slices.Backward(sizes[:len(widths)]) {
		sizes = append(sizes, width)
	}
	var n Network
	weights := 0.0
	for k, inputs := range sizes[:len(sizes)-1] {
		// The code and the decoder's output may be negative, so neither is rectified.
		isLast := k == len(widths)-1 || k == 2*len(widths)-1
		n = append(n, Layer{Inputs: inputs, Outputs: sizes[k+1], Rectified: !isLast})
		weights += (float64(inputs) + 1) * float64(sizes[k+1])
	}
	if weights > MostWeights {
		return nil, fmt.Errorf("%d features and these widths make %.0f weights, past the limit of %d: use narrower layers, or fewer columns", features, weights, MostWeights)
	}
	return n, nil
}

// Encoder returns the layers from a row to its code.
func (n Network) Encoder() []Layer { return n[:len(n)/2] }

// Decoder returns the layers from a code back to a row.
func (n Network) Decoder() []Layer { return n[len(n)/2:] }

// CodeWidth is the number of values in a code.
func (n Network) CodeWidth() int { return n.Decoder()[0].Inputs }

// Randomise draws each weight evenly from ±1/√inputs, and sets the biases to 0.
func (n Network) Randomise(random exact.Random) {
	for k, layer := range n {
		own := random.Fork(k)
		bound := 1 / math.Sqrt(float64(layer.Inputs))
		n[k].Weights = make([]float32, layer.Size())
		for at := range layer.Inputs * layer.Outputs {
			n[k].Weights[at] = float32(bound * (2*own.Uniform(at) - 1))
		}
	}
}

func (n Network) tensorName(k int) string {
	if half := len(n) / 2; k >= half {
		return fmt.Sprintf("decoder_%d", k-half+1)
	}
	return fmt.Sprintf("encoder_%d", k+1)
}

// AddTensors adds a tensor for each layer, which shares its weights.
func (n Network) AddTensors(tensors map[string]modelfile.Tensor) {
	for k, layer := range n {
		tensors[n.tensorName(k)] = modelfile.Matrix(layer.Weights, layer.Outputs)
	}
}

// ReadTensors takes the weights that AddTensors saved.
func (n Network) ReadTensors(file *modelfile.File) (err error) {
	for k, layer := range n {
		n[k].Weights, err = modelfile.Values[float32](file, n.tensorName(k), layer.Size())
		if err != nil {
			return err
		}
	}
	return nil
}
