package read

import (
	"encoding/binary"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/topolearn/topolearn/internal/quote"
)

const npyMagic = "\x93NUMPY"

// npyHeader is what NumPy declares of an array. The npyio library is not used,
// because it trusts the header's sizes and panics on a damaged one.
type npyHeader struct {
	// kind is a letter and a size, such as f8.
	kind    string
	order   binary.ByteOrder
	fortran bool
	shape   []int
}

var (
	npyType    = regexp.MustCompile(`'descr': *'([<>|=]?)([^']*)'`)
	npyFortran = regexp.MustCompile(`'fortran_order': *(True|False)`)
	npyShape   = regexp.MustCompile(`'shape': *\(([\d, L]*)\)`)
	digitRuns  = regexp.MustCompile(`\d+`)
)

func (in *input) readNPYHeader() (h npyHeader, err error) {
	const longestHeader = 1 << 16
	opening, err := in.Peek(len(npyMagic) + 6)
	if err != nil {
		return h, in.unreadable(err)
	}
	// Version 1 gives the header's length in two bytes, and later ones in four.
	start, length := len(npyMagic)+6, int(binary.LittleEndian.Uint32(opening[len(npyMagic)+2:]))
	if opening[len(npyMagic)] == 1 {
		start, length = start-2, length&math.MaxUint16
	}
	text, err := io.ReadAll(io.LimitReader(in, int64(start+min(length, longestHeader))))
	if err != nil {
		return h, in.unreadable(err)
	}
	kind, fortran, shape := npyType.FindSubmatch(text), npyFortran.FindSubmatch(text), npyShape.FindSubmatch(text)
	if kind == nil || fortran == nil || shape == nil || length > longestHeader {
		return h, in.errorf(0, "the header is damaged or is that of an array of records: save a plain array of numbers")
	}
	h = npyHeader{kind: string(kind[2]), order: binary.LittleEndian, fortran: string(fortran[1]) == "True"}
	if string(kind[1]) == ">" {
		h.order = binary.BigEndian
	}
	for _, digits := range digitRuns.FindAll(shape[1], -1) {
		// A length past the range of int becomes its greatest, and is refused as such.
		length, _ := strconv.Atoi(string(digits))
		h.shape = append(h.shape, length)
	}
	return h, nil
}

func (in *input) readNPY() (*array, error) {
	h, err := in.readNPYHeader()
	if err != nil {
		return nil, err
	}
	return in.readNPYValues(h)
}

func (in *input) readNPYValues(h npyHeader) (*array, error) {
	a, err := in.readBinary(h.shape, h.kind, h.order)
	if err == nil && h.fortran {
		a.values = a.values.fromFortranOrder(h.shape)
	}
	return a, err
}

// readNPYLabels reads a vector of numbers, or of NumPy's strings of fixed length.
func (in *input) readNPYLabels() ([]string, error) {
	h, err := in.readNPYHeader()
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(h.kind, "U") && !strings.HasPrefix(h.kind, "S") {
		return in.arrayLabels(in.readNPYValues(h))
	}
	const longestLabel = 1 << 12
	rows, columns, err := in.checkShape(h.shape)
	if err != nil {
		return nil, err
	}
	length, _ := strconv.Atoi(h.kind[1:])
	if columns != 1 || length < 1 || length > longestLabel {
		return nil, in.errorf(0, "the array has shape %v and type %s: give one short label for each row", h.shape, quote.List(h.kind))
	}
	var labels []string
	narrow, wide := make([]byte, length), make([]rune, length)
	for range rows {
		var label string
		if h.kind[0] == 'S' {
			_, err = io.ReadFull(in, narrow)
			label = strings.ToValidUTF8(string(narrow), "\ufffd")
		} else {
			err = binary.Read(in, h.order, wide)
			label = string(wide)
		}
		if err != nil {
			return nil, in.unreadable(err)
		}
		labels = append(labels, strings.TrimRight(label, "\x00"))
	}
	return labels, nil
}
