package read

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
)

// input is one file being read, with any gzip wrapper taken off.
type input struct {
	*bufio.Reader
	name    string
	options Options
	// size is that of the file as stored, or 0 if unknown.
	size    int64
	gzipped bool
	// stored is the file itself, if it can be read at any place.
	stored io.ReaderAt
	// pass takes the rows, in parts of partBytes or, if that is 0, whole.
	pass      *pass
	partBytes int
}

// withFile opens a path, or standard input for "-", for the length of a call.
func withFile[T any](path string, use func(r io.Reader, name string) (T, error)) (result T, err error) {
	if path == "-" {
		return use(os.Stdin, "standard input")
	}
	file, err := os.Open(path)
	if err != nil {
		return result, err
	}
	defer func() { _ = file.Close() }()
	return use(file, path)
}

func withInput[T any](path string, options Options, use func(*input) (T, error)) (T, error) {
	return withFile(path, func(r io.Reader, name string) (result T, err error) {
		in, err := newInput(r, name, options)
		if err != nil {
			return result, err
		}
		return use(in)
	})
}

func newInput(r io.Reader, name string, options Options) (*input, error) {
	in := &input{Reader: bufio.NewReader(&stickyReader{Reader: r}), name: name, options: options}
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			in.size = info.Size()
			in.stored = fromItsStart(r)
		}
	}
	if in.startsWith("\x1f\x8b") {
		unpacked, err := gzip.NewReader(in.Reader)
		if err != nil {
			return nil, in.unreadable(err)
		}
		in.Reader, in.gzipped = bufio.NewReader(unpacked), true
	}
	return in, nil
}

// stickyReader repeats its first error. bufio reports an error only once, and
// that may be to a Peek for a format's signature, which does not look at it.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}

// fromItsStart is nil for a file that someone has begun to read, as a shell's may be.
func fromItsStart(r io.Reader) io.ReaderAt {
	file, ok := r.(interface {
		io.Seeker
		io.ReaderAt
	})
	if !ok {
		return nil
	}
	if at, err := file.Seek(0, io.SeekCurrent); err != nil || at != 0 {
		return nil
	}
	return file
}

func (in *input) canSeek() bool { return in.stored != nil && !in.gzipped }

// whole is for the formats that keep their table of contents at the end.
func (in *input) whole() (*io.SectionReader, error) {
	if in.canSeek() {
		return io.NewSectionReader(in.stored, 0, in.size), nil
	}
	in.cannotStream("piped or gzipped Parquet")
	all, err := io.ReadAll(in)
	if err != nil {
		return nil, in.unreadable(err)
	}
	return io.NewSectionReader(bytes.NewReader(all), 0, int64(len(all))), nil
}

func (in *input) startsWith(magic string) bool {
	start, _ := in.Peek(len(magic))
	return string(start) == magic
}

func (in *input) extension() string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(in.name), ".gz"))
}

func (in *input) noticef(format string, args ...any) {
	if in.options.Notice != nil {
		in.options.Notice(fmt.Sprintf(format, args...))
	}
}

// errorf returns an error about a line, or the whole file if line is 0.
func (in *input) errorf(line int, format string, args ...any) *dataset.Error {
	return &dataset.Error{File: in.name, Line: line, Row: -1, Problem: fmt.Sprintf(format, args...)}
}

func (in *input) noRows() error {
	return in.errorf(0, "there are no rows: give at least one row of numbers")
}

func (in *input) unreadable(cause error) error {
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		return in.errorf(0, "the file is cut short: copy or save it again")
	}
	return in.errorf(0, "the file cannot be read (%v): copy or save it again", cause)
}

// survive, when deferred, turns a library's panic over a damaged file into an error.
func (in *input) survive(err *error) {
	if cause := recover(); cause != nil {
		*err = in.unreadable(fmt.Errorf("%v", cause))
	}
}
