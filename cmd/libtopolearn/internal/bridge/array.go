package bridge

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/topolearn/topolearn/internal/buffer"
)

// array stands in JSON for numbers that travel in a buffer.
type array struct {
	Buffer int    `json:"buffer"`
	Type   string `json:"type"`
	Shape  []int  `json:"shape"`
}

type element interface {
	uint8 | int32 | int64 | float32 | float64
}

// received returns an array's numbers in the caller's own memory, or nil for no array.
func received[T element](c *call, a *array) ([]T, error) {
	if a == nil {
		return nil, nil
	}
	if a.Buffer < 0 || a.Buffer >= len(c.inputs) {
		return nil, fmt.Errorf("there is no buffer %d among the %d that were given", a.Buffer, len(c.inputs))
	}
	wanted := reflect.TypeFor[T]()
	bytes := c.inputs[a.Buffer]
	start := unsafe.Pointer(unsafe.SliceData(bytes))
	size := float64(wanted.Size())
	for _, length := range a.Shape {
		size *= float64(max(length, 0))
	}
	switch {
	case a.Type != wanted.Name():
		return nil, fmt.Errorf("buffer %d holds %s, where %s is needed", a.Buffer, a.Type, wanted)
	case size != float64(len(bytes)):
		return nil, fmt.Errorf("buffer %d has %d bytes, which is not the shape %v of %s", a.Buffer, len(bytes), a.Shape, a.Type)
	case len(bytes) == 0:
		return []T{}, nil
	case uintptr(start)%wanted.Size() != 0:
		return nil, fmt.Errorf("buffer %d is not aligned for %s: copy it", a.Buffer, a.Type)
	}
	return unsafe.Slice((*T)(start), len(bytes)/int(wanted.Size())), nil
}

// send makes some numbers an array of the reply. With no shape they are a vector.
func send[T element](c *call, values []T, shape ...int) array {
	if shape == nil {
		shape = []int{len(values)}
	}
	c.outputs = append(c.outputs, buffer.Bytes(values))
	return array{Buffer: len(c.outputs) - 1, Type: reflect.TypeFor[T]().Name(), Shape: shape}
}

// gaps returns so many NaNs.
func gaps(count int) []float64 { return slices.Repeat([]float64{math.NaN()}, count) }
