package layer

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// energy returns ½·Σ h·|x - w|² as a node whose gradient holds h fixed. It is
// summed from differences in float64: written with matrix products, as
// |x|² - 2·x·w + |w|², it would cancel in float32.
func energy(codes, prototypes, weights *gorgonia.Node) (*gorgonia.Node, error) {
	width := codes.Shape()[1]
	value := func(inputs [][]float64) ([]float64, error) {
		total := 0.0
		eachPair(inputs, width, func(_, _ int, h float64, gap []float64) { total += h * floats.Dot(gap, gap) / 2 })
		return []float64{total}, nil
	}
	// A slope's fourth input is the gradient that reaches the energy.
	byCodes := func(inputs [][]float64) ([]float64, error) {
		slope := make([]float64, len(inputs[0]))
		eachPair(inputs, width, func(row, _ int, h float64, gap []float64) {
			floats.AddScaled(slope[row*width:][:width], h*inputs[3][0], gap)
		})
		return slope, nil
	}
	byPrototypes := func(inputs [][]float64) ([]float64, error) {
		slope := make([]float64, len(inputs[1]))
		eachPair(inputs, width, func(_, unit int, h float64, gap []float64) {
			floats.AddScaled(slope[unit*width:][:width], -h*inputs[3][0], gap)
		})
		return slope, nil
	}
	return apply(&function{name: "map energy", shape: tensor.ScalarShape(), do: value, slopes: []*function{
		{name: "map energy by codes", shape: slices.Clone(codes.Shape()), do: byCodes},
		{name: "map energy by prototypes", shape: slices.Clone(prototypes.Shape()), do: byPrototypes},
	}}, codes, prototypes, weights)
}

// eachPair visits x - w for each row and unit whose weight is not 0.
func eachPair(inputs [][]float64, width int, visit func(row, unit int, h float64, gap []float64)) {
	codes, prototypes, weights := inputs[0], inputs[1], inputs[2]
	units := len(prototypes) / width
	gap := make([]float64, width)
	for pair, h := range weights {
		if h != 0 {
			row, unit := pair/units, pair%units
			visit(row, unit, h, floats.SubTo(gap, codes[row*width:][:width], prototypes[unit*width:][:width]))
		}
	}
}
