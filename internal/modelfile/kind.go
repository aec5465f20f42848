package modelfile

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
)

// CheckpointKind is the kind of a file that holds an unfinished fit.
const CheckpointKind = "checkpoint"

// KindOf reads the kind of a model file from its header alone, without testing
// the checksum. Any other file gives ErrNotModel, and a pipe is not opened.
func KindOf(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", ErrNotModel
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	return ReadKind(file)
}

// ReadKind is KindOf for a stream, of which it takes the header and a little more.
func ReadKind(r io.Reader) (string, error) {
	opening, err := readOpening(r)
	if err != nil {
		return "", ErrNotModel
	}
	var header struct {
		Metadata struct{ Format, Kind string } `json:"__metadata__"`
	}
	err = json.NewDecoder(io.MultiReader(bytes.NewReader(opening[8:]), io.LimitReader(r, math.MaxUint32))).Decode(&header)
	if err != nil || header.Metadata.Format != formatName {
		return "", ErrNotModel
	}
	return header.Metadata.Kind, nil
}
