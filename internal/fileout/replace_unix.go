//go:build !windows

package fileout

import (
	"io"
	"path/filepath"

	"github.com/google/renameio/v2"
)

func replace(path string, produce func(io.Writer) error) error {
	file, err := begin(path)
	if err != nil {
		return err
	}
	defer end(file)
	if err := produce(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// tryFolder makes and removes the temporary file that replace would.
func tryFolder(path string) error {
	file, err := begin(path)
	if err == nil {
		end(file)
	}
	return err
}

func begin(path string) (*renameio.PendingFile, error) {
	pending.Lock()
	defer pending.Unlock()
	file, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err == nil {
		pending.names[file.Name()] = true
	}
	return file, err
}

// end removes the temporary file, unless it has been renamed.
func end(file *renameio.PendingFile) {
	_ = file.Cleanup()
	pending.Lock()
	defer pending.Unlock()
	delete(pending.names, file.Name())
}
