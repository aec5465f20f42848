package bridge

import (
	"sync"
	"sync/atomic"
)

// Handles numbers the values that C holds on to. Unlike cgo.Handle, it does not
// panic at a number that was freed or never given out.
type Handles struct {
	last   atomic.Uint64
	values sync.Map
}

// Add returns a new number for a value.
func (h *Handles) Add(value any) uint64 {
	handle := h.last.Add(1)
	h.values.Store(handle, value)
	return handle
}

// Get returns a number's value, or nil.
func (h *Handles) Get(handle uint64) any {
	value, _ := h.values.Load(handle)
	return value
}

// Remove is Get, and forgets the number.
func (h *Handles) Remove(handle uint64) any {
	value, _ := h.values.LoadAndDelete(handle)
	return value
}
