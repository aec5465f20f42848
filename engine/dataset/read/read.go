package read

import (
	"io"
	"os"

	"github.com/topolearn/topolearn/engine/dataset"
)

// File reads the file or the folder of pictures at path, or standard input if
// path is "-".
func File(path string, options Options) (*dataset.Dataset, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return withFile(path, func(r io.Reader, name string) (*dataset.Dataset, error) { return From(r, name, options) })
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	in := &input{name: path, options: options.withModelDefaults()}
	return in.fromArray(in.readFolder())
}

// From reads a file's contents, which tell its format. The name appears in errors.
func From(r io.Reader, name string, options Options) (*dataset.Dataset, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	in, err := newInput(r, name, options.withModelDefaults())
	if err != nil {
		return nil, err
	}
	switch {
	case in.isIDX():
		return in.fromArray(in.readIDX())
	case in.startsWith(npyMagic):
		return in.fromArray(in.readNPY())
	case in.startsWith("PK\x03\x04"):
		return in.readArchive()
	case in.startsWith("PAR1\x15"):
		return in.readParquet()
	case in.isPicture():
		return in.fromArray(in.readPicture())
	}
	return in.readText()
}

func (in *input) readText() (*dataset.Dataset, error) {
	text, err := in.records()
	if err != nil {
		return nil, err
	}
	if isSparse(text.ahead) {
		return in.fromArray(in.readSparse(text))
	}
	var l layout
	switch {
	case isESOM(text.ahead):
		l, err = in.esomLayout(text)
	case in.isSOMPAK(text.ahead):
		l, err = in.sompakLayout(text)
	default:
		l, err = in.findLayout(text)
	}
	if err != nil {
		return nil, err
	}
	return in.readTable(text, l)
}
