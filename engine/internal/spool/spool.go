// Package spool keeps what memory cannot in a temporary file.
package spool

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/topolearn/topolearn/internal/option"
)

// File is written from start to end, and read anywhere by any goroutine.
type File struct {
	file *os.File
	size int64
}

// Create makes a file in the system's temporary folder.
func Create() (*File, error) {
	file, err := os.CreateTemp("", "topolearn-*")
	if err != nil {
		return nil, explain(err)
	}
	// Without a name, the file goes even if the process is killed. Windows refuses, so Close tries again.
	_ = os.Remove(file.Name())
	return &File{file: file}, nil
}

// Size returns the bytes written.
func (f *File) Size() int64 { return f.size }

// Append writes at the end.
func (f *File) Append(bytes []byte) error {
	n, err := f.file.Write(bytes)
	f.size += int64(n)
	return explain(err)
}

// Read fills dst from an offset.
func (f *File) Read(dst []byte, offset int64) error {
	_, err := f.file.ReadAt(dst, offset)
	return explain(err)
}

// Close removes the file, if there is one. Nothing that it held is wanted, so nothing can fail.
func (f *File) Close() {
	if f != nil {
		_ = f.file.Close()
		_ = os.Remove(f.file.Name())
	}
}

func explain(err error) error {
	if err == nil {
		return nil
	}
	if cause := new(*fs.PathError); errors.As(err, cause) {
		err = (*cause).Err
	}
	return fmt.Errorf("cannot keep rows in the temporary folder %s: %w: set TMPDIR to a disk with room, or raise "+option.MaxMemory, os.TempDir(), err)
}
