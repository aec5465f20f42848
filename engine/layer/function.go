package layer

import (
	"fmt"
	"hash"
	"hash/fnv"
	"runtime/debug"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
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
	// A tape machine calls Do on a goroutine of its own, where no caller could recover
	// from a panic. It would end the whole process, which may be Python's.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s failed: %v\n\n%s", f.name, cause, debug.Stack())
		}
	}()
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
