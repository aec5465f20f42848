package layer

import (
	"fmt"
	"hash"
	"hash/fnv"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/internal/rows"
)

// function makes a gorgonia operation of a Go function. It has either do or fill.
type function struct {
	name  string
	shape tensor.Shape
	// do takes copies of the inputs, of either type of number.
	do func(inputs [][]float64) ([]float64, error)
	// fill copies nothing: it reads float32 matrices in place, and overwrites the result of the last run.
	fill func(result []float32, inputs [][]float32)
	// slopes give the gradients of the first inputs, from all the inputs and the
	// result's gradient. The other inputs are held fixed.
	slopes []*function
	// afterResult gives a slope the result too, before its gradient, so that it runs later than the function.
	afterResult bool

	inputs gorgonia.Nodes
	result []float32
}

// apply returns f's result, which has the number type of its first input.
func apply(f *function, inputs ...*gorgonia.Node) (*gorgonia.Node, error) {
	bound := *f
	bound.inputs = inputs
	return gorgonia.ApplyOp(&bound, slices.Clone(inputs)...)
}

func (f *function) Do(values ...gorgonia.Value) (_ gorgonia.Value, err error) {
	if f.fill != nil {
		return f.filled(values), nil
	}
	inputs := make([][]float64, len(values))
	for k, value := range values {
		if inputs[k], err = valuesOf(value); err != nil {
			return nil, err
		}
	}
	result, err := f.do(inputs)
	if err != nil {
		return nil, err
	}
	return newValue(f.inputs[0].Dtype(), f.shape, result), nil
}

func (f *function) filled(values []gorgonia.Value) gorgonia.Value {
	inputs := make([][]float32, len(values))
	for k, value := range values {
		inputs[k] = floatsOf(value)
	}
	if f.result == nil {
		f.result = make([]float32, max(1, f.shape.TotalSize()))
	}
	f.fill(f.result, inputs)
	if len(f.shape) == 0 {
		return gorgonia.NewF32(f.result[0])
	}
	return tensor.New(tensor.WithShape(f.shape...), tensor.WithBacking(f.result))
}

// floatsOf returns the numbers of a float32 scalar or matrix.
func floatsOf(value gorgonia.Value) []float32 {
	if matrix, ok := value.(*tensor.Dense); ok {
		return matrix.Float32s()
	}
	return []float32{value.Data().(float32)}
}

func (f *function) DiffWRT(inputs int) []bool {
	differentiable := make([]bool, inputs)
	for k := range f.slopes {
		differentiable[k] = true
	}
	return differentiable
}

func (f *function) SymDiff(inputs gorgonia.Nodes, result, gradient *gorgonia.Node) (gradients gorgonia.Nodes, err error) {
	gradients = make(gorgonia.Nodes, len(inputs))
	for k, slope := range f.slopes {
		given := slices.Clone(inputs)
		if slope.afterResult {
			given = append(given, result)
		}
		if gradients[k], err = apply(slope, append(given, gradient)...); err != nil {
			return nil, err
		}
	}
	return gradients, nil
}

// DoDiff stops a Lisp machine, which would otherwise leave the gradients at 0.
func (f *function) DoDiff(gorgonia.ExecutionContext, gorgonia.Nodes, *gorgonia.Node) error {
	return fmt.Errorf("%s needs a tape machine: use gorgonia.Grad and gorgonia.NewTapeMachine", f.name)
}

func (f *function) Type() hm.Type {
	var types []hm.Type
	for _, input := range f.inputs {
		types = append(types, input.Type())
	}
	var result hm.Type = f.inputs[0].Dtype()
	if len(f.shape) > 0 {
		result = gorgonia.TensorType{Dims: len(f.shape), Of: result}
	}
	return hm.NewFnType(append(types, result)...)
}

func (f *function) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return f.shape.Clone(), nil
}

func (f *function) Arity() int           { return len(f.inputs) }
func (f *function) ReturnsPtr() bool     { return false }
func (f *function) CallsExtern() bool    { return false }
func (f *function) OverwritesInput() int { return -1 }
func (f *function) String() string       { return f.name }

// A hash's Write never fails.
func (f *function) WriteHash(h hash.Hash) { _, _ = h.Write([]byte(f.name)) }

func (f *function) Hashcode() uint32 {
	h := fnv.New32a()
	f.WriteHash(h)
	return h.Sum32()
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
