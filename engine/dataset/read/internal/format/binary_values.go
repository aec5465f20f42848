package format

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/parallel"
)

const (
	valuesPerRead = 1 << 15
	// deflateRatio is the most that gzip or zip can shrink anything by. bzip2 and
	// zstd can do more, but a header is trusted no further under them.
	deflateRatio = 1032
	// trustedValues is how much of a header's claim is allocated in advance
	// where the file's size cannot back it.
	trustedValues = 1 << 20
)

// readValues reads count values into the narrowest type that holds them.
func (b *binaryArray) readValues(r io.Reader, count int) (Numbers, error) {
	in, order := b.in, b.order
	if values, direct, err := b.readDirectly(r, count); direct {
		return values, err
	}
	switch b.kind {
	case "u1", "b1":
		return decodeValues(in, r, count, 1, func(b []byte) uint8 { return b[0] })
	case "i1":
		return decodeValues(in, r, count, 1, func(b []byte) float32 { return float32(int8(b[0])) })
	case "u2":
		return decodeValues(in, r, count, 2, func(b []byte) float32 { return float32(order.Uint16(b)) })
	case "i2":
		return decodeValues(in, r, count, 2, func(b []byte) float32 { return float32(int16(order.Uint16(b))) })
	case "f2":
		return decodeValues(in, r, count, 2, func(b []byte) float32 { return halfFloat(order.Uint16(b)) })
	case "f4":
		return decodeValues(in, r, count, 4, func(b []byte) float32 { return math.Float32frombits(order.Uint32(b)) })
	case "u4":
		return decodeValues(in, r, count, 4, func(b []byte) float64 { return float64(order.Uint32(b)) })
	case "i4":
		return decodeValues(in, r, count, 4, func(b []byte) float64 { return float64(int32(order.Uint32(b))) })
	case "u8":
		return decodeValues(in, r, count, 8, func(b []byte) float64 { return float64(order.Uint64(b)) })
	case "i8":
		return decodeValues(in, r, count, 8, func(b []byte) float64 { return float64(int64(order.Uint64(b))) })
	case "f8":
		return decodeValues(in, r, count, 8, func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) })
	}
	return nil, in.Errorf(0, "the array's type is %s: save it with astype(float), or labels with astype(str)", quote.List(b.kind))
}

// readDirectly reads values that are stored as memory holds them, if the file's size backs their count.
func (b *binaryArray) readDirectly(r io.Reader, count int) (_ Numbers, direct bool, err error) {
	if int64(count)*int64(b.valueBytes()) > backedBytes(b.in) {
		return nil, false, nil
	}
	probe := []byte{1, 0}
	native := b.order.Uint16(probe) == binary.NativeEndian.Uint16(probe)
	var values Numbers
	switch {
	case b.kind == "u1":
		values, err = readMemory[uint8](b, r, count)
	case b.kind == "f4" && native:
		values, err = readMemory[float32](b, r, count)
	case b.kind == "f8" && native:
		values, err = readMemory[float64](b, r, count)
	default:
		return nil, false, nil
	}
	return values, true, err
}

func readMemory[T dataset.Number](b *binaryArray, r io.Reader, count int) (matrix[T], error) {
	values := buffer.Large[T](count)
	if err := b.readFull(r, buffer.Bytes(values)); err != nil {
		return nil, b.in.Unreadable(err)
	}
	return values, nil
}

// readFull fills memory from what bytesOf returned. It shares a long read of the file
// itself among the cores, since the system clears and copies on the one that asks.
func (b *binaryArray) readFull(r io.Reader, memory []byte) error {
	const bytesPerTask = 4 << 20
	in := b.in
	if len(memory) <= bytesPerTask || !in.CanSeek() || b.fortran {
		_, err := io.ReadFull(r, memory)
		return err
	}
	end := int64(b.length) + int64(b.next)*int64(b.columns*b.valueBytes())
	start := end - int64(len(memory))
	failures := make([]error, runtime.GOMAXPROCS(0))
	// This context never ends.
	_ = parallel.Blocks(context.Background(), len(failures), len(memory), bytesPerTask, func(worker, from, to int) {
		_, err := io.ReadFull(io.NewSectionReader(in.Stored, start+int64(from), int64(to-from)), memory[from:to])
		failures[worker] = cmp.Or(failures[worker], err)
	})
	in.Reader = bufio.NewReader(io.NewSectionReader(in.Stored, end, in.Length-end))
	return cmp.Or(failures...)
}

// backedBytes is the most that a file can hold, or 0 if its size is unknown.
func backedBytes(in *input.File) int64 {
	if in.Compressed {
		return in.Length * deflateRatio
	}
	return in.Length
}

// halfFloat widens an IEEE 754 binary16.
func halfFloat(bits uint16) float32 {
	sign, rest := uint32(bits&0x8000)<<16, uint32(bits&0x7fff)<<13
	if bits&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | rest)
	}
	// The exponents' biases differ by 112.
	return math.Float32frombits(sign|rest) * 0x1p112
}

// decodeValues allocates once if the file is large enough to hold count values,
// and otherwise only as they arrive, so that a false header costs nothing.
func decodeValues[T dataset.Number](in *input.File, r io.Reader, count, size int, decode func([]byte) T) (matrix[T], error) {
	backed := backedBytes(in) / int64(size)
	values := make(matrix[T], 0, min(int64(count), max(backed, trustedValues)))
	scratch := make([]byte, min(valuesPerRead, count)*size)
	for len(values) < count {
		stored := scratch[:min(valuesPerRead, count-len(values))*size]
		if _, err := io.ReadFull(r, stored); err != nil {
			return nil, in.Unreadable(err)
		}
		if len(values)+len(stored)/size > cap(values) {
			values = slices.Grow(values, min(len(values), count-len(values)))
		}
		for at := 0; at < len(stored); at += size {
			values = append(values, decode(stored[at:]))
		}
	}
	return values, nil
}
