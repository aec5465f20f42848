package neural

import (
	"slices"

	"github.com/topolearn/topolearn/internal/simd"
)

// Machine is the CPU's kernels and threads, for one goroutine at a time.
type Machine struct {
	*simd.Kernels
	*simd.Multiplier
	Threads int
}

// NewMachine returns one with scratch space of its own.
func NewMachine(kernels *simd.Kernels, threads int) Machine {
	return Machine{kernels, kernels.NewMultiplier(threads), threads}
}

// SquaredDistances writes those from each row of x to each row of w, as |x|² - 2·x·w + |w|².
// That loses digits far from the origin, but codes stay near it.
func (m Machine) SquaredDistances(squared, x, w []float32, width int) {
	units := len(w) / width
	biases := make([]float32, units)
	for unit := range biases {
		biases[unit] = -m.Norm(w[unit*width:][:width]) / 2
	}
	m.Multiply(simd.NewMatrix(squared, units), simd.NewMatrix(x, width), simd.NewMatrix(w, width).T(), biases)
	for i := range len(x) / width {
		norm := m.Norm(x[i*width:][:width])
		for at := i * units; at < (i+1)*units; at++ {
			squared[at] = norm - 2*squared[at]
		}
	}
}

// Pass runs some layers on many rows at once, as fast as the processor can.
type Pass struct {
	Machine Machine
	Layers  []Layer
	outputs [2][]float32
}

// Run returns the last layer's outputs, which are valid until the next call.
func (p *Pass) Run(rows []float32) []float32 {
	for k, layer := range p.Layers {
		size := len(rows) / layer.Inputs * layer.Outputs
		p.outputs[k%2] = slices.Grow(p.outputs[k%2][:0], size)[:size]
		outputs := p.outputs[k%2]
		matrix, biases := layer.Split(layer.Weights)
		p.Machine.Multiply(simd.NewMatrix(outputs, layer.Outputs), simd.NewMatrix(rows, layer.Inputs), matrix, biases)
		if layer.Rectified {
			p.Machine.Gate(outputs, outputs, outputs)
		}
		rows = outputs
	}
	return rows
}
