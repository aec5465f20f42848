package read

import (
	"bytes"
	"io"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/option"
)

// File reads the file or the folder of pictures at path, or standard input if
// path is "-". A [Source] reads several, or one in parts.
func File(path string, options Options) (*dataset.Dataset, error) {
	return readWhole(options, func(p *pass) error { return p.readPath(path) })
}

// From reads a file's contents, which tell its format. The name appears in errors.
func From(r io.Reader, name string, options Options) (*dataset.Dataset, error) {
	return readWhole(options, func(p *pass) error { return p.readContents(r, name) })
}

func readWhole(options Options, read func(*pass) error) (*dataset.Dataset, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	var whole *dataset.Dataset
	p := newPass(options, 0, func(part *dataset.Dataset) bool { whole = part; return true })
	if err := p.run(read); err != nil {
		return nil, err
	}
	return whole, nil
}

// read hands the input's rows to its pass.
func (in *input) read() error {
	if !in.startsWith(zipMagic) {
		in.noticeUnused(option.Sheet, in.options.Sheet, "a workbook")
		in.noticeUnused(option.Array, in.options.Array, "an .npz archive")
	}
	switch {
	case in.isBinaryArray():
		return in.readBinaryArray()
	case in.startsWith(zipMagic):
		return in.readArchive()
	case in.startsWith("PAR1\x15"):
		return in.readParquet()
	case in.isPicture():
		return in.deliverArray(in.readPicture())
	case in.isModel():
		return in.errorf(0, "this is a model, where data was expected: give the file of rows")
	}
	return in.readText()
}

// isModel looks for the length of a model's header, then its opening brace.
func (in *input) isModel() bool {
	start, _ := in.Peek(9)
	return bytes.HasSuffix(start, []byte("\x00\x00\x00\x00{"))
}

func (in *input) readText() error {
	text, err := in.records()
	if err != nil {
		return err
	}
	if isSparse(text.ahead) {
		in.cannotStream("a sparse file")
		return in.deliverArray(in.readSparse(text))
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
		return err
	}
	return in.readTable(text, l)
}

// noticeUnused speaks of an option that was set for another format.
func (in *input) noticeUnused(flag, value, format string) {
	if value != "" && in.pass.isFirst(flag) {
		in.noticef("warning: %s has no effect on %s, which is not %s", flag, in.name, format)
	}
}
