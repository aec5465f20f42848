//go:build gpu && cgo

package driver

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"gorgonia.org/cu"
)

// blockThreads is the size of every block: block_threads in the kernels.
const blockThreads = 256

// mostBlocks is enough to fill any card, and far inside the limit on a grid.
const mostBlocks = 4096

// Blocks sizes the grid of a kernel that shares its work among however many
// threads it gets, and could keep the given number busy.
func Blocks(threads int) int {
	return min(mostBlocks, (threads+blockThreads-1)/blockThreads)
}

// Queue runs one goroutine's copies and kernels in order, and owns the memory
// of their buffers. After a failure it does nothing until Wait has reported it,
// so a step is written as a plain sequence that ends in Wait.
type Queue struct {
	device *Device
	err    error
	owned  []*allocation
	graphs []*Graph
	closed bool
	// frees counts the allocations given back, after which no older graph may be launched.
	frees int
	// recording, unless nil, takes the launches and copies in place of the card.
	recording *recording
}

// NewQueue returns an empty queue.
func (d *Device) NewQueue() *Queue { return &Queue{device: d} }

func (q *Queue) do(call func() error) {
	if q.closed {
		q.err = errors.New("the CUDA session is closed")
	}
	if q.err == nil {
		q.err = q.device.do(call)
	}
}

// Launch starts a kernel on a grid of blocks, if there are any. An argument is
// an int or a bool (int64_t to the kernel), a float64, an Address or a *Buffer.
func (q *Queue) Launch(kernel string, blocks int, arguments ...any) {
	if blocks == 0 || q.Failed() {
		return
	}
	function, loaded := q.device.functions[kernel]
	if !loaded {
		q.err = fmt.Errorf("kernel %s was not loaded", kernel)
		return
	}
	words := make([]uint64, len(arguments))
	for i, argument := range arguments {
		var known bool
		words[i], known = word(argument)
		if !known {
			q.err = fmt.Errorf("kernel %s cannot take a %T", kernel, argument)
			return
		}
	}
	q.enqueue(node{kind: launchNode, kernel: kernel, blocks: blocks, arguments: words}, func() error {
		// cu copies 8 bytes from behind each pointer.
		pointers := make([]unsafe.Pointer, len(words))
		for i := range words {
			pointers[i] = unsafe.Pointer(&words[i])
		}
		// The default stream orders kernels with the plain copies.
		return explain("launching "+kernel, function.Launch(blocks, 1, 1, blockThreads, 1, 1, 0, cu.Stream{}, pointers))
	})
}

// enqueue makes a call, or else records the node that does the same.
func (q *Queue) enqueue(n node, call func() error) {
	if q.recording != nil {
		q.recording.nodes = append(q.recording.nodes, n)
		return
	}
	q.do(call)
}

func word(argument any) (bits uint64, known bool) {
	switch value := argument.(type) {
	case int:
		return uint64(value), true
	case bool:
		if value {
			return 1, true
		}
		return 0, true
	case float64:
		return math.Float64bits(value), true
	case Address:
		return uint64(value), true
	case interface{ At(int) Address }:
		return uint64(value.At(0)), true
	}
	return 0, false
}

// Failed reports a failure that the next Wait will return, without waiting.
func (q *Queue) Failed() bool { return q.err != nil }

// Wait returns once all work has ended, with its first failure since the last
// Wait. A kernel's fault arrives only here or in a later copy.
func (q *Queue) Wait() error {
	earlier := q.err
	q.err = nil
	q.do(synchronise)
	err := cmp.Or(earlier, q.err)
	q.err = nil
	return err
}

func synchronise() error { return explain("running a kernel", cu.Synchronize()) }

// Close frees every buffer that the queue filled. A second call does nothing.
func (q *Queue) Close() error {
	if q.closed {
		return nil
	}
	q.closed = true
	return q.device.do(func() error {
		err := synchronise()
		for _, graph := range q.graphs {
			err = cmp.Or(err, graph.executable.destroy())
		}
		for _, memory := range q.owned {
			err = cmp.Or(err, memory.free())
		}
		return err
	})
}
