package read

import (
	"io"

	"github.com/topolearn/topolearn/engine/dataset"
)

// File reads the file at path, or standard input if path is "-".
func File(path string, options Options) (*dataset.Dataset, error) {
	return withFile(path, func(r io.Reader, name string) (*dataset.Dataset, error) { return From(r, name, options) })
}

// From reads a file's contents. Its name appears in errors, and the extension
// tells those formats apart whose contents do not.
func From(r io.Reader, name string, options Options) (*dataset.Dataset, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	in, err := newInput(r, name, options.withModelDefaults())
	if err != nil {
		return nil, err
	}
	if in.isIDX() {
		return in.fromArray(in.readIDX())
	}
	return in.readText()
}
