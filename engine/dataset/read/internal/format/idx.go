package format

import (
	"encoding/binary"

	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
)

// idxTypes maps the third byte of an IDX file, the format of MNIST, to its type.
var idxTypes = map[byte]string{0x08: "u1", 0x09: "i1", 0x0b: "i2", 0x0c: "i4", 0x0d: "f4", 0x0e: "f8"}

func isIDX(in *input.File) bool {
	start, _ := in.Peek(3)
	return in.StartsWith("\x00\x00") && len(start) == 3 && idxTypes[start[2]] != ""
}

func readIDXHeader(in *input.File) (h arrayHeader, err error) {
	var magic struct{ _, _, Type, Axes byte }
	if err := binary.Read(in, binary.BigEndian, &magic); err != nil {
		return h, in.Unreadable(err)
	}
	lengths := make([]uint32, magic.Axes)
	if err := binary.Read(in, binary.BigEndian, lengths); err != nil {
		return h, in.Unreadable(err)
	}
	h = arrayHeader{kind: idxTypes[magic.Type], order: binary.BigEndian, length: binary.Size(magic) + binary.Size(lengths)}
	for _, length := range lengths {
		h.shape = append(h.shape, int(length))
	}
	return h, nil
}
