package fcs

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"runtime"
	"slices"

	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
)

// bytesPerTask is how much of the file a goroutine reads at once.
const bytesPerTask = 256 << 10

// FitsFloat32 reports whether that type is as precise as the file's values.
func (f *File) FitsFloat32() bool {
	return !slices.ContainsFunc(f.Channels, func(c Channel) bool { return c.isFloat && c.bytes > 4 || c.mask >= 1<<24 })
}

// ReadEvents returns those from first up to end, row after row, on a linear scale.
// The compensation may be nil.
func ReadEvents[T float32 | float64](f *File, first, end int, compensation *Compensation) ([]T, error) {
	width := len(f.Channels)
	values := buffer.Large[T]((end - first) * width)
	taskEvents := min(1+bytesPerTask/f.eventBytes, end-first)
	readers := make([]*eventReader, runtime.GOMAXPROCS(0))
	failures := make([]error, len(readers))
	// This context never ends.
	_ = parallel.Blocks(context.Background(), len(readers), end-first, taskEvents, func(worker, from, to int) {
		if readers[worker] == nil {
			readers[worker] = newEventReader(f, taskEvents, compensation)
		}
		r := readers[worker]
		stored := r.stored[:(to-from)*f.eventBytes]
		if err := readAt(f.contents, stored, f.dataOffset+int64(first+from)*int64(f.eventBytes)); err != nil {
			failures[worker] = err
			return
		}
		for i := range to - from {
			row := values[(from+i)*width:][:width]
			for j, value := range r.decode(stored[i*f.eventBytes:]) {
				row[j] = T(value)
			}
		}
	})
	return values, cmp.Or(failures...)
}

// eventReader is one goroutine's scratch space.
type eventReader struct {
	channels    []Channel
	isBigEndian bool
	// compensator is nil unless events are to be compensated.
	compensator *compensator
	stored      []byte
	event       []float64
}

func newEventReader(f *File, events int, compensation *Compensation) *eventReader {
	r := &eventReader{
		channels:    f.Channels,
		isBigEndian: f.order == binary.BigEndian,
		stored:      make([]byte, events*f.eventBytes),
		event:       make([]float64, len(f.Channels)),
	}
	if compensation != nil {
		r.compensator = compensation.newCompensator()
	}
	return r
}

// decode returns the event that the bytes start with. It lasts until the next call.
func (r *eventReader) decode(stored []byte) []float64 {
	for j := range r.event {
		c := &r.channels[j]
		bits := r.word(stored[:c.bytes])
		stored = stored[c.bytes:]
		switch {
		case !c.isFloat:
			r.event[j] = c.linear(float64(bits & c.mask))
		case c.bytes == 4:
			r.event[j] = c.linear(float64(math.Float32frombits(uint32(bits))))
		default:
			r.event[j] = c.linear(math.Float64frombits(bits))
		}
	}
	if r.compensator != nil {
		r.compensator.apply(r.event)
	}
	return r.event
}

// word joins up to eight bytes in the file's order.
func (r *eventReader) word(stored []byte) (bits uint64) {
	switch {
	case len(stored) == 4 && r.isBigEndian:
		return uint64(binary.BigEndian.Uint32(stored))
	case len(stored) == 4:
		return uint64(binary.LittleEndian.Uint32(stored))
	}
	for k, b := range stored {
		if r.isBigEndian {
			bits = bits<<8 | uint64(b)
		} else {
			bits |= uint64(b) << (8 * k)
		}
	}
	return bits
}
