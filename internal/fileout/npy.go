package fileout

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	magic = "\x93NUMPY\x01\x00"
	// NumPy pads the header so that the values start on such a boundary.
	alignment      = 64
	valuesPerWrite = 1 << 13
)

// NPY writes values, last axis fastest, as an array of their type and that shape.
// The npyio library is not used because it takes a shape only from a Go type.
func NPY[T float32 | float64](w io.Writer, values []T, shape ...int) error {
	count, axes := 1, ""
	for _, length := range shape {
		count, axes = count*length, fmt.Sprintf("%s%d, ", axes, length)
	}
	if count != len(values) {
		return fmt.Errorf("%d values do not fill an array of shape %v", len(values), shape)
	}
	header := fmt.Sprintf("{'descr': '<f%d', 'fortran_order': False, 'shape': (%s), }", binary.Size(T(0)), axes)
	header += strings.Repeat(" ", alignment-1-(len(magic)+2+len(header))%alignment) + "\n"
	opening := binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header)))
	if _, err := w.Write(append(opening, header...)); err != nil {
		return err
	}
	for part := range slices.Chunk(values, valuesPerWrite) {
		if err := binary.Write(w, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}
