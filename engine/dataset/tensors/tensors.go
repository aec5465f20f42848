package tensors

import (
	"errors"
	"fmt"
	"slices"

	"gorgonia.org/tensor"

	"github.com/topolearn/topolearn/engine/dataset"
)

// Dataset copies a tensor whose first axis is its rows. With three or more axes,
// the rows are images. Views and column-major tensors are read as they appear.
func Dataset(t tensor.Tensor, description dataset.Description) (*dataset.Dataset, error) {
	if t.IsScalar() || t.Size() == 0 || !t.IsNativelyAccessible() {
		return nil, errors.New("the tensor has no rows in main memory: give one with a row for each sample")
	}
	if shape := t.Shape(); len(shape) > 2 && description.ImageShape == nil {
		description.ImageShape = slices.Clone(shape[1:])
	}
	switch t.Dtype() {
	case tensor.Uint8:
		return convert[uint8, uint8](t, description)
	case tensor.Float32:
		return convert[float32, float32](t, description)
	case tensor.Float64:
		return convert[float64, float64](t, description)
	case tensor.Int:
		return convert[int, float64](t, description)
	case tensor.Int32:
		return convert[int32, float64](t, description)
	case tensor.Int64:
		return convert[int64, float64](t, description)
	}
	return nil, fmt.Errorf("the tensor holds %v: give one of uint8, int, int32, int64, float32 or float64", t.Dtype())
}

func convert[From dataset.Number | int | int32 | int64, To dataset.Number](t tensor.Tensor, description dataset.Description) (*dataset.Dataset, error) {
	shape, strides := t.Shape(), t.Strides()
	backing, ok := t.Data().([]From)
	if only, single := t.Data().(From); single {
		return dataset.New([]To{To(only)}, 1, description)
	}
	if !ok {
		return nil, fmt.Errorf("the tensor is a %T: give a dense one", t)
	}
	values := make([]To, t.Size())
	for cell := range values {
		offset, rest := 0, cell
		for axis, length := range slices.Backward(shape) {
			// gorgonia gives a row or column vector a single stride.
			offset, rest = offset+rest%length*strides[min(axis, len(strides)-1)], rest/length
		}
		values[cell] = To(backing[offset])
	}
	return dataset.New(values, len(values)/shape[0], description)
}
