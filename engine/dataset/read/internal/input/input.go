// Package input opens a file of data, and words the errors and notices about it.
package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quote"
	"github.com/topolearn/topolearn/internal/compressed"
	"github.com/topolearn/topolearn/internal/option"
)

// File is one file being read, with any gzip, bzip2 or zstd wrapper taken off.
type File struct {
	*bufio.Reader
	*Notices
	Name string
	// Length is that of the file as stored, or 0 if unknown.
	Length     int64
	Compressed bool
	// InArchive says that the file is a member of a .zip.
	InArchive bool
	// Stored is the file itself, if it can be read at any offset.
	Stored io.ReaderAt
}

// Open opens a path, or standard input for "-", for the length of a call.
func Open(path string, notices *Notices, use func(*File) error) error {
	if path == "-" {
		return Wrap(os.Stdin, "standard input", notices, use)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return Wrap(file, path, notices, use)
}

// Wrap is Open for contents that are open already.
func Wrap(r io.Reader, name string, notices *Notices, use func(*File) error) error {
	in := &File{Reader: bufio.NewReader(&stickyReader{Reader: r}), Name: name, Notices: notices}
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			in.Length = info.Size()
			in.Stored = fromItsStart(r)
		}
	}
	unpacked, err := compressed.Unpack(in.Reader)
	if err != nil {
		return in.Unreadable(err)
	}
	if unpacked != nil {
		in.Reader = bufio.NewReader(&stickyReader{Reader: unpacked})
		in.Compressed = true
	}
	return use(in)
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

// CanSeek reports whether Stored holds the bytes that Read gives.
func (in *File) CanSeek() bool { return in.Stored != nil && !in.Compressed }

// StartsWith looks at the next bytes, and leaves them to be read.
func (in *File) StartsWith(magic string) bool {
	start, _ := in.Peek(len(magic))
	return string(start) == magic
}

// Extension is that of the name, in lower case and less that of any compression.
func (in *File) Extension() string {
	name := strings.ToLower(in.Name)
	for _, wrapper := range []string{".gz", ".bz2", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, wrapper)
	}
	return filepath.Ext(name)
}

// Errorf returns an error about a line, or the whole file if line is 0.
func (in *File) Errorf(line int, format string, args ...any) *dataset.Error {
	return &dataset.Error{File: in.Name, Line: line, Row: -1, Problem: fmt.Sprintf(format, args...)}
}

// NoRows is the error of an empty table.
func (in *File) NoRows() error {
	return in.Errorf(0, "there are no rows: give at least one row of numbers")
}

// Unreadable is the error of a damaged file. A cause that is already worded for the user stays as it is.
func (in *File) Unreadable(cause error) error {
	if worded, ok := errors.AsType[*dataset.Error](cause); ok {
		return worded
	}
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		return in.Errorf(0, "the file is cut short: copy or save it again")
	}
	return in.Errorf(0, "the file cannot be read (%v): copy or save it again", cause)
}

// Survive turns a library's panic over a damaged file into an error. It must be deferred.
func (in *File) Survive(err *error) {
	if cause := recover(); cause != nil {
		*err = in.Unreadable(fmt.Errorf("%v", cause))
	}
}

// NotUnicode is the error of a cell in another encoding. column counts from 0.
func (in *File) NotUnicode(line, column int, cell []byte) error {
	err := in.Errorf(line, "%s is not UTF-8: save the file as CSV UTF-8, or name its encoding, as in "+option.Encoding+" windows-1252", quote.List(string(cell)))
	err.Column = column + 1
	return err
}

// Notices tells the user what was left out or assumed in the files of one reading.
type Notices struct {
	// Tell may be nil.
	Tell func(string)
	said map[string]bool
}

// Noticef gives a notice.
func (n *Notices) Noticef(format string, args ...any) {
	if n.Tell != nil {
		n.Tell(fmt.Sprintf(format, args...))
	}
}

// NoticeOnce gives only the first notice on a topic.
func (n *Notices) NoticeOnce(topic, format string, args ...any) {
	if n.said == nil {
		n.said = map[string]bool{}
	}
	if !n.said[topic] {
		n.said[topic] = true
		n.Noticef(format, args...)
	}
}
