package modelfile

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/nlpodyssey/safetensors"
)

// Element is a type that a tensor can hold.
type Element interface {
	uint8 | int32 | int64 | float32 | float64
}

// Tensor is an array ready to be saved.
type Tensor = safetensors.TensorView

func typeOf[T Element]() safetensors.DType {
	switch any(T(0)).(type) {
	case uint8:
		return safetensors.U8
	case int32:
		return safetensors.I32
	case int64:
		return safetensors.I64
	case float32:
		return safetensors.F32
	}
	return safetensors.F64
}

// Matrix returns values, which make whole rows of the given width, as a tensor.
func Matrix[T Element](values []T, columns int) Tensor {
	return newTensor(values, uint64(len(values)/columns), uint64(columns))
}

// Vector returns values as a tensor of one axis.
func Vector[T Element](values []T) Tensor { return newTensor(values, uint64(len(values))) }

func newTensor[T Element](values []T, shape ...uint64) Tensor {
	// Neither call can fail: the elements have a fixed size and fill the shape.
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	tensor, _ := safetensors.NewTensorView(typeOf[T](), shape, data)
	return tensor
}

// Has reports whether the file holds a tensor.
func (f *File) Has(name string) bool {
	_, ok := f.tensors.Tensor(name)
	return ok
}

// Values returns a tensor that must hold count finite values of type T; any
// number of them if count is negative.
func Values[T Element](f *File, name string, count int) ([]T, error) {
	tensor, ok := f.tensors.Tensor(name)
	if !ok || tensor.DType() != typeOf[T]() {
		return nil, fmt.Errorf("the model has no %v tensor %q", typeOf[T](), name)
	}
	values := make([]T, tensor.DataLen()/tensor.DType().Size())
	if count >= 0 && len(values) != count {
		return nil, fmt.Errorf("the model's tensor %q has %d values, not %d", name, len(values), count)
	}
	if _, err := binary.Decode(tensor.Data(), binary.LittleEndian, values); err != nil {
		return nil, err
	}
	for _, value := range values {
		if !(math.Abs(float64(value)) <= math.MaxFloat64) {
			return nil, fmt.Errorf("the model's tensor %q holds %v", name, value)
		}
	}
	return values, nil
}
