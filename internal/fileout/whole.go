// Package fileout writes files: each whole or not at all, and tables as CSV or .npy.
package fileout

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write puts what produce writes at path. If anything fails, a file that was
// there stays as it was.
func Write(path string, produce func(io.Writer) error) error {
	var produced error
	buffered := func(file io.Writer) error {
		w := bufio.NewWriter(file)
		produced = produce(w)
		if produced != nil {
			return produced
		}
		return w.Flush()
	}
	err := write(path, buffered)
	// The temporary file's name would only confuse, but that of a file which produce reads is needed.
	if cause := new(*fs.PathError); errors.As(err, cause) && (produced == nil || (*cause).Op == "write") {
		return fmt.Errorf("cannot write %s: %w", path, (*cause).Err)
	}
	return err
}

func write(path string, produce func(io.Writer) error) error {
	// Renaming would replace a device, a pipe or a link instead of writing to it.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(produce(file), file.Close())
	}
	return replace(target(path), produce)
}

// target is the file that a path leads to through any links.
func target(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
