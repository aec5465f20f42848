package modelfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"github.com/nlpodyssey/safetensors"

	"github.com/topolearn/topolearn/internal/buffer"
)

// Element is a type that a tensor can hold.
type Element interface {
	uint8 | int32 | int64 | float32 | float64
}

// isLittleEndian says that this machine's numbers are already as a file has them.
var isLittleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// Tensor is an array ready to be saved. It shares the memory of its values, which must not change until then.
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
	// No call can fail: the elements have a fixed size and fill the shape.
	data := buffer.Bytes(values)
	if !isLittleEndian {
		data, _ = binary.Append(nil, binary.LittleEndian, values)
	}
	tensor, _ := safetensors.NewTensorView(typeOf[T](), shape, data)
	return tensor
}

// Has reports whether the file holds a tensor.
func (f *File) Has(name string) bool {
	_, ok := f.tensors[name]
	return ok
}

// Values returns a tensor that must hold count finite values of type T; any
// number of them if count is negative. The result shares the File's memory.
func Values[T Element](f *File, name string, count int) ([]T, error) {
	tensor, ok := f.tensors[name]
	if !ok || tensor.DType() != typeOf[T]() {
		return nil, fmt.Errorf("the model has no %v tensor %q", typeOf[T](), name)
	}
	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(tensor.Data()))), tensor.DataLen()/tensor.DType().Size())
	if count >= 0 && len(values) != count {
		return nil, fmt.Errorf("the model's tensor %q has %d values, not %d", name, len(values), count)
	}
	if !isLittleEndian {
		values = make([]T, len(values))
		if _, err := binary.Decode(tensor.Data(), binary.LittleEndian, values); err != nil {
			return nil, err
		}
	}
	for _, value := range values {
		if !(math.Abs(float64(value)) <= math.MaxFloat64) {
			return nil, fmt.Errorf("the model's tensor %q holds %v", name, value)
		}
	}
	return values, nil
}
