// Package modelfile is the saved form of every model: a safetensors file whose
// metadata holds a format version, a checksum and a JSON description.
package modelfile

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/nlpodyssey/safetensors"

	"github.com/topolearn/topolearn/internal/fileout"
)

// Version is the newest format, and the last that Decode reads.
const Version = 2

// Versioned is a description that may need a later format than the first. A file
// bears the earliest one that reads it rightly, so older programs open what they can.
type Versioned interface{ FormatVersion() int }

const formatName = "topolearn"

// The checksum is the SHA-256 of the file with this in its place.
var blankChecksum = strings.Repeat("0", 2*sha256.Size)

// Contents is a model file that is not yet written.
type Contents struct {
	Kind string
	// Description is saved as JSON.
	Description any
	Tensors     map[string]Tensor
}

// Checksum returns the one that the file will bear.
func (c Contents) Checksum() (string, error) {
	metadata, err := c.metadata()
	return metadata["checksum"], err
}

// WriteTo writes the file, with no copy of its tensors.
func (c Contents) WriteTo(w io.Writer) (int64, error) {
	metadata, err := c.metadata()
	if err != nil {
		return 0, err
	}
	counted := &countingWriter{Writer: w}
	err = safetensors.SerializeToWriter(c.Tensors, metadata, counted)
	return counted.written, err
}

func (c Contents) metadata() (map[string]string, error) {
	text, err := json.Marshal(c.Description)
	if err != nil {
		return nil, err
	}
	version := 1
	if versioned, ok := c.Description.(Versioned); ok {
		version = versioned.FormatVersion()
	}
	metadata := map[string]string{
		"format": formatName, "version": strconv.Itoa(version), "checksum": blankChecksum,
		"kind": c.Kind, "model": string(text),
	}
	hash := sha256.New()
	if err := safetensors.SerializeToWriter(c.Tensors, metadata, hash); err != nil {
		return nil, err
	}
	metadata["checksum"] = hex.EncodeToString(hash.Sum(nil))
	return metadata, nil
}

type countingWriter struct {
	io.Writer
	written int64
}

func (w *countingWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.written += int64(n)
	return n, err
}

// Load opens a path for a model package's Read, and names it in any error.
func Load[Model any](path string, read func(io.Reader) (Model, error)) (model Model, err error) {
	file, err := os.Open(path)
	if err != nil {
		return model, err
	}
	defer func() { _ = file.Close() }()
	if model, err = read(file); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return model, err
}

// Save writes a model to a path, whole or not at all.
func Save(path string, model io.WriterTo) error {
	return fileout.Write(path, func(w io.Writer) error {
		_, err := model.WriteTo(w)
		return err
	})
}
