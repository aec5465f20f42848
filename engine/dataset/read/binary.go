package read

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/quote"
)

const (
	valuesPerRead = 1 << 15
	// deflateRatio is the most that gzip can shrink anything by.
	deflateRatio = 1032
	// trustedValues is how much of a header's claim is allocated in advance
	// where the file's size cannot back it.
	trustedValues = 1 << 20
)

// readBinary reads an array whose type is named as in NumPy: a letter and a size.
func (in *input) readBinary(shape []int, kind string, order binary.ByteOrder) (*array, error) {
	rows, columns, err := in.checkShape(shape)
	if err != nil {
		return nil, err
	}
	a, count := &array{rows: rows, rowShape: shape[1:], heading: unnamedHeading(columns)}, rows*columns
	switch kind {
	case "u1", "b1":
		a.values, err = readValues(in, count, 1, func(b []byte) uint8 { return b[0] })
	case "i1":
		a.values, err = readValues(in, count, 1, func(b []byte) float32 { return float32(int8(b[0])) })
	case "u2":
		a.values, err = readValues(in, count, 2, func(b []byte) float32 { return float32(order.Uint16(b)) })
	case "i2":
		a.values, err = readValues(in, count, 2, func(b []byte) float32 { return float32(int16(order.Uint16(b))) })
	case "f2":
		a.values, err = readValues(in, count, 2, func(b []byte) float32 { return halfFloat(order.Uint16(b)) })
	case "f4":
		a.values, err = readValues(in, count, 4, func(b []byte) float32 { return math.Float32frombits(order.Uint32(b)) })
	case "u4":
		a.values, err = readValues(in, count, 4, func(b []byte) float64 { return float64(order.Uint32(b)) })
	case "i4":
		a.values, err = readValues(in, count, 4, func(b []byte) float64 { return float64(int32(order.Uint32(b))) })
	case "u8":
		a.values, err = readValues(in, count, 8, func(b []byte) float64 { return float64(order.Uint64(b)) })
	case "i8":
		a.values, err = readValues(in, count, 8, func(b []byte) float64 { return float64(int64(order.Uint64(b))) })
	case "f8":
		a.values, err = readValues(in, count, 8, func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) })
	default:
		return nil, in.errorf(0, "the array's type is %s: save it with astype(float), or labels with astype(str)", quote.List(kind))
	}
	return a, err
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

// readValues allocates once if the file is large enough to hold count values,
// and otherwise only as they arrive, so that a false header costs nothing.
func readValues[T dataset.Number](in *input, count, size int, decode func([]byte) T) (matrix[T], error) {
	backed := in.size / int64(size)
	if in.gzipped {
		backed *= deflateRatio
	}
	values := make(matrix[T], 0, min(int64(count), max(backed, trustedValues)))
	buffer := make([]byte, valuesPerRead*size)
	for len(values) < count {
		part := buffer[:min(valuesPerRead, count-len(values))*size]
		if _, err := io.ReadFull(in, part); err != nil {
			return nil, in.unreadable(err)
		}
		if len(values)+len(part)/size > cap(values) {
			values = slices.Grow(values, min(len(values), count-len(values)))
		}
		for at := 0; at < len(part); at += size {
			values = append(values, decode(part[at:]))
		}
	}
	return values, nil
}

// exhausted reads to the end, which is where gzip checks its sum.
func (in *input) exhausted() bool {
	_, err := in.ReadByte()
	return errors.Is(err, io.EOF)
}
