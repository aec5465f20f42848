package modelfile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"github.com/topolearn/topolearn/internal/buffer"
)

// ErrNotModel is what Decode says of any other kind of file.
var ErrNotModel = errors.New("this is not a topolearn model: give the file that train wrote with -o, before any data")

var errDamaged = errors.New("the model is cut short or altered: copy it again, or train it again")

// File is a decoded model file whose checksum holds.
type File struct {
	// Kind is the model's kind, as train names it.
	Kind     string
	Checksum string

	description string
	tensors     map[string]Tensor
}

// Decode reads a model file and checks its version and checksum. Each tensor is
// read straight into the memory that [Values] hands out.
func Decode(r io.Reader) (*File, error) {
	opening, err := readOpening(r)
	if err != nil {
		return nil, err
	}
	headerSize := binary.LittleEndian.Uint64(opening)
	text, err := readClaimed(io.MultiReader(bytes.NewReader(opening[8:]), r), headerSize)
	if err != nil {
		return nil, err
	}
	var header safetensors.Metadata
	if header.UnmarshalJSON(text) != nil {
		return nil, errDamaged
	}
	metadata := header.Metadata()
	if metadata["format"] != formatName {
		return nil, ErrNotModel
	}
	version, err := strconv.Atoi(metadata["version"])
	if err == nil && version > Version {
		return nil, fmt.Errorf("the model has format version %d and this topolearn reads up to %d: use a newer one", version, Version)
	}
	file := &File{Kind: metadata["kind"], Checksum: metadata["checksum"], description: metadata["model"]}
	copy(checksumField(text, file.Checksum), blankChecksum)
	hash := sha256.New()
	hash.Write(opening[:8])
	hash.Write(text)
	file.tensors, err = readTensors(io.TeeReader(r, hash), header.Tensors())
	if err != nil {
		return nil, err
	}
	if hex.EncodeToString(hash.Sum(nil)) != file.Checksum {
		return nil, errDamaged
	}
	return file, nil
}

// readOpening returns the eight bytes of a header's length, and its opening brace.
// It refuses other files before more of them is read.
func readOpening(r io.Reader) ([]byte, error) {
	opening, err := io.ReadAll(io.LimitReader(r, 9))
	if err != nil {
		return nil, err
	}
	if len(opening) < 9 || string(opening[4:]) != "\x00\x00\x00\x00{" {
		return nil, ErrNotModel
	}
	return opening, nil
}

// checksumField finds the checksum in a header. Users' text cannot be taken
// for it, because the quotes within the description are escaped.
func checksumField(header []byte, checksum string) []byte {
	const key = `"checksum":"`
	at := bytes.Index(header, []byte(key+checksum))
	if at < 0 {
		return nil
	}
	return header[at+len(key):][:len(checksum)]
}

// readTensors reads to the end of the file, which the tensors must fill.
func readTensors(r io.Reader, listed map[string]*safetensors.TensorInfo) (map[string]Tensor, error) {
	inFileOrder := slices.SortedFunc(maps.Keys(listed), func(a, b string) int {
		return slices.Compare(listed[a].DataOffsets[:], listed[b].DataOffsets[:])
	})
	tensors := map[string]Tensor{}
	var offset uint64
	for _, name := range inFileOrder {
		info := listed[name]
		first, end := info.DataOffsets[0], info.DataOffsets[1]
		if first != offset || end < first {
			return nil, errDamaged
		}
		data, err := readClaimed(r, end-first)
		if err != nil {
			return nil, err
		}
		tensors[name], err = safetensors.NewTensorView(info.DType, info.Shape, data)
		if err != nil {
			return nil, errDamaged
		}
		offset = end
	}
	rest, err := io.ReadAll(io.LimitReader(r, 1))
	if err != nil || len(rest) > 0 {
		return nil, cmp.Or(err, errDamaged)
	}
	return tensors, nil
}

// readClaimed reads so many bytes, aligned for any Element. A damaged file may claim any
// size, so room is made for them all only once a sixteenth of them has come.
func readClaimed(r io.Reader, size uint64) (data []byte, err error) {
	const trusted = 1 << 20
	if size > math.MaxInt/2 {
		return nil, errDamaged
	}
	var start []byte
	if size > trusted {
		if start, err = readClaimed(r, size/16); err != nil {
			return nil, err
		}
	}
	data = buffer.Bytes(make([]int64, (size+7)/8))[:size]
	copy(data, start)
	_, err = io.ReadFull(r, data[len(start):])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errDamaged
	}
	return data, err
}

// Describe decodes the description that the file's [Contents] had.
func (f *File) Describe(description any) error {
	return json.Unmarshal([]byte(f.description), description)
}
