package read

import (
	"io"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/dataset/read/internal/input"
)

// File reads the file or the folder of pictures at path, or standard input if
// path is "-". A [Source] reads several, or one in parts.
func File(path string, options Options) (*dataset.Dataset, error) {
	return readWhole([]string{path}, options, func(p *pass) error { return p.readPath(path) })
}

// From reads a file's contents, which tell its format. The name appears in errors.
func From(r io.Reader, name string, options Options) (*dataset.Dataset, error) {
	return readWhole(nil, options, func(p *pass) error { return input.Wrap(r, name, p.notices, p.readFile) })
}

func readWhole(paths []string, options Options, read func(*pass) error) (*dataset.Dataset, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	var whole *dataset.Dataset
	keep := func(part *dataset.Dataset) bool {
		whole = part
		return true
	}
	p, err := readInPasses(paths, options, 0, keep, read)
	if err != nil {
		return nil, err
	}
	return options.settled(whole, *p.schema)
}
