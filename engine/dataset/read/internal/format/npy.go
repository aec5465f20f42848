package format

import (
	"encoding/binary"
	"io"
	"math"
	"regexp"
	"strconv"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
)

const npyMagic = "\x93NUMPY"

var (
	npyType    = regexp.MustCompile(`'descr': *'([<>|=]?)([^']*)'`)
	npyFortran = regexp.MustCompile(`'fortran_order': *(True|False)`)
	npyShape   = regexp.MustCompile(`'shape': *\(([\d, L]*)\)`)
	digitRuns  = regexp.MustCompile(`\d+`)
)

// readNPYHeader does without the npyio library, which trusts the header's sizes
// and panics on a damaged one.
func readNPYHeader(in *input.File) (h arrayHeader, err error) {
	const longestHeader = 1 << 16
	opening, err := in.Peek(len(npyMagic) + 6)
	if err != nil {
		return h, in.Unreadable(err)
	}
	// Version 1 gives the header's length in two bytes, and later ones in four.
	start, length := len(npyMagic)+6, int(binary.LittleEndian.Uint32(opening[len(npyMagic)+2:]))
	if opening[len(npyMagic)] == 1 {
		start, length = start-2, length&math.MaxUint16
	}
	text, err := io.ReadAll(io.LimitReader(in, int64(start+min(length, longestHeader))))
	if err != nil {
		return h, in.Unreadable(err)
	}
	kind := npyType.FindSubmatch(text)
	fortran := npyFortran.FindSubmatch(text)
	shape := npyShape.FindSubmatch(text)
	if kind == nil || fortran == nil || shape == nil || length > longestHeader {
		return h, in.Errorf(0, "the header is damaged or is that of an array of records: save a plain array of numbers")
	}
	h = arrayHeader{length: len(text), kind: string(kind[2]), order: binary.LittleEndian, fortran: string(fortran[1]) == "True"}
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
