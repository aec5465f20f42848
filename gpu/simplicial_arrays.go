//go:build gpu && cgo

package gpu

import "github.com/topolearn/topolearn/gpu/internal/driver"

// array is one of a network's constant arrays. The card holds all of it, or else
// only the range that was last asked for.
type array[T driver.Element] struct {
	host   []T
	buffer driver.Buffer[T]
	whole  bool
	// first is the element at the start of the buffer.
	first int
}

// loadable is an array of any type.
type loadable interface {
	load(q *driver.Queue)
	unload(q *driver.Queue)
}

func (a *array[T]) load(q *driver.Queue) {
	a.buffer.Set(q, a.host)
	a.whole = true
}

func (a *array[T]) unload(q *driver.Queue) {
	a.buffer.Free(q)
	a.whole = false
}

// hold puts elements first to end on the card, and returns the first's address.
// That of an array which was left out is null.
func (a *array[T]) hold(q *driver.Queue, first, end int) driver.Address {
	if a.host == nil {
		return 0
	}
	if !a.whole {
		a.buffer.Set(q, a.host[first:end])
		a.first = first
	}
	return a.buffer.At(first - a.first)
}

// origin is where element 0 would be.
func (a *array[T]) origin() driver.Address { return a.buffer.At(-a.first) }

// sparseArrays is a matrix whose line i has the entries starts[i] up to starts[i+1].
type sparseArrays struct {
	starts  array[int]
	indices array[int32]
	values  array[float64]
}

// lines puts some lines on the card, and returns them as a kernel's first four arguments.
func (m *sparseArrays) lines(q *driver.Queue, first, end int) []any {
	m.indices.hold(q, m.starts.host[first], m.starts.host[end])
	m.values.hold(q, m.starts.host[first], m.starts.host[end])
	return []any{m.starts.hold(q, first, end+1), m.indices.origin(), m.values.origin(), end - first}
}
