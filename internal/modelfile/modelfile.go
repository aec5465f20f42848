// Package modelfile is the saved form of every model: a safetensors file whose
// metadata holds a format version, a checksum and a JSON description.
package modelfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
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

// ErrNotModel is what Decode says of any other kind of file.
var ErrNotModel = errors.New("this is not a topolearn model: give the file that train wrote with -o, before any data")

// File is a decoded model file whose checksum holds.
type File struct {
	// Kind is the model's kind, as train names it.
	Kind     string
	Checksum string

	description string
	tensors     safetensors.SafeTensors
}

// Encode returns the bytes of a model file, and their checksum.
func Encode(kind string, description any, tensors map[string]Tensor) (file []byte, checksum string, err error) {
	text, err := json.Marshal(description)
	if err != nil {
		return nil, "", err
	}
	version := 1
	if versioned, ok := description.(Versioned); ok {
		version = versioned.FormatVersion()
	}
	file, err = safetensors.Serialize(tensors, map[string]string{
		"format": formatName, "version": strconv.Itoa(version), "checksum": blankChecksum,
		"kind": kind, "model": string(text),
	})
	if err != nil {
		return nil, "", err
	}
	checksum = checksumOf(file)
	copy(checksumField(file, blankChecksum), checksum)
	return file, checksum, nil
}

func checksumOf(file []byte) string {
	sum := sha256.Sum256(file)
	return hex.EncodeToString(sum[:])
}

// checksumField finds the checksum in the file. Users' text cannot be taken
// for it, because the quotes within the description are escaped.
func checksumField(file []byte, checksum string) []byte {
	const key = `"checksum":"`
	at := bytes.Index(file, []byte(key+checksum))
	if at < 0 {
		return nil
	}
	return file[at+len(key):][:len(checksum)]
}

// Decode reads a model file and checks its version and checksum.
func Decode(r io.Reader) (*File, error) {
	// A header's length, then its opening brace: refuse other files before reading on.
	var whole bytes.Buffer
	if _, err := io.CopyN(&whole, r, 9); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !bytes.HasSuffix(whole.Bytes(), []byte("\x00\x00\x00\x00{")) {
		return nil, ErrNotModel
	}
	if _, err := whole.ReadFrom(r); err != nil {
		return nil, err
	}
	file := whole.Bytes()
	damaged := errors.New("the model is cut short or altered: copy it again, or train it again")
	_, header, err := safetensors.ReadMetadata(file)
	if err != nil {
		return nil, damaged
	}
	metadata := header.Metadata()
	if metadata["format"] != formatName {
		return nil, ErrNotModel
	}
	version, err := strconv.Atoi(metadata["version"])
	if err == nil && version > Version {
		return nil, fmt.Errorf("the model has format version %d and this topolearn reads up to %d: use a newer one", version, Version)
	}
	copy(checksumField(file, metadata["checksum"]), blankChecksum)
	if checksumOf(file) != metadata["checksum"] {
		return nil, damaged
	}
	tensors, err := safetensors.Deserialize(file)
	if err != nil {
		return nil, damaged
	}
	return &File{Kind: metadata["kind"], Checksum: metadata["checksum"], description: metadata["model"], tensors: tensors}, nil
}

// Describe decodes the description that Encode was given.
func (f *File) Describe(description any) error {
	return json.Unmarshal([]byte(f.description), description)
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
