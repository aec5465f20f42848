package dataset

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/simd"
)

// Number is a type that a dataset can hold its values in.
type Number interface{ uint8 | float32 | float64 }

// values is a row-major matrix of any Number.
type values interface {
	row(dst []float64, i int)
	gather(rows []int, width int) values
	// join appends the others, or reports that one has another type.
	join(others []*Dataset) (values, bool)
	slice(first, end int) values
	memory() []byte
	// allOrdinary is a quick check, which is true only if no value is NaN or past LargestValue.
	allOrdinary() bool
}

type cells[T Number] []T

func (c cells[T]) row(dst []float64, i int) {
	// A call to a kernel costs as much as converting this many values.
	const fewValues = 12
	if floats, ok := any(&c).(*cells[float32]); ok && len(dst) > fewValues {
		simd.Best().ToFloat64(dst, (*floats)[i*len(dst):])
		return
	}
	for j, value := range c[i*len(dst):][:len(dst)] {
		dst[j] = float64(value)
	}
}

func (c cells[T]) allOrdinary() bool {
	if floats, ok := any(c).(cells[float32]); ok {
		return simd.Best().AllFiniteInParallel(floats)
	}
	for _, value := range c {
		if !(math.Abs(float64(value)) <= LargestValue) {
			return false
		}
	}
	return true
}

func (c cells[T]) slice(first, end int) values { return c[first:end] }

func (c cells[T]) memory() []byte { return buffer.Bytes(c) }

func (c cells[T]) gather(rows []int, width int) values { return gather(c, rows, width) }

func (c cells[T]) join(others []*Dataset) (values, bool) {
	parts := []cells[T]{c}
	for _, other := range others {
		part, alike := other.values.(cells[T])
		if !alike {
			return nil, false
		}
		parts = append(parts, part)
	}
	return slices.Concat(parts...), true
}

func gather[S ~[]E, E any](all S, rows []int, width int) S {
	gathered := make(S, 0, len(rows)*width)
	for _, i := range rows {
		gathered = append(gathered, all[i*width:][:width]...)
	}
	return gathered
}
