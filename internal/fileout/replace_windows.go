package fileout

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// renameio has no Windows build.
func replace(path string, produce func(io.Writer) error) error {
	var whole bytes.Buffer
	if err := produce(&whole); err != nil {
		return err
	}
	// The library does not name its temporary file, so Abandon waits until it is gone.
	pending.Lock()
	defer pending.Unlock()
	return atomic.WriteFile(path, &whole)
}

// tryFolder makes and removes the temporary file that replace would.
func tryFolder(path string) error {
	pending.Lock()
	defer pending.Unlock()
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
