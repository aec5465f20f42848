package layer

import (
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/internal/rows"
)

// floatsOf returns the numbers of a float32 scalar or matrix.
func floatsOf(value gorgonia.Value) []float32 {
	if matrix, ok := value.(*tensor.Dense); ok {
		return matrix.Float32s()
	}
	return []float32{value.Data().(float32)}
}

// valuesOf copies a value's numbers, row after row.
func valuesOf(value gorgonia.Value) ([]float64, error) {
	if view, ok := value.(tensor.View); ok && view.IsMaterializable() {
		value = view.Materialize()
	}
	switch data := value.Data().(type) {
	case []float64:
		return slices.Clone(data), nil
	case []float32:
		return rows.Converted[float64](data), nil
	case float64:
		return []float64{data}, nil
	case float32:
		return []float64{float64(data)}, nil
	}
	return nil, fmt.Errorf("a layer takes float32 or float64, not %v", value.Dtype())
}

func newValue(of tensor.Dtype, shape tensor.Shape, values []float64) gorgonia.Value {
	switch {
	case len(shape) == 0 && of == tensor.Float32:
		return gorgonia.NewF32(float32(values[0]))
	case len(shape) == 0:
		return gorgonia.NewF64(values[0])
	case of == tensor.Float32:
		return tensor.New(tensor.WithShape(shape...), tensor.WithBacking(rows.Converted[float32](values)))
	}
	return tensor.New(tensor.WithShape(shape...), tensor.WithBacking(values))
}
